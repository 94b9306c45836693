import { groupBy } from '../support/collections.ts';
import { overlap } from '../tickets/address.ts';
import { seqKey } from '../tickets/name.ts';
import { parseReference } from '../tickets/reference.ts';
import type { Board, Entry } from './entry.ts';
import { keyOf, seqOf } from './search-keys.ts';

/** Finds a board's tickets by any way of naming them, without a pass over the board for each. */
export class Catalogue {
  /** The tickets that share a date and number, oldest first. */
  readonly byNumber: Map<string, Entry[]>;
  readonly #board: Board;
  #bySeq: Map<string, Entry[]> | undefined;

  constructor(board: Board) {
    this.#board = board;
    this.byNumber = groupBy(board.values(), ({ ticket }) => ticket.number);
  }

  /** Every ticket with this number on any day, by date. */
  withSeq(seq: string): Entry[] {
    this.#bySeq ??= groupBy(
      [...this.#board.values()].sort((a, b) => Number(a.ticket.date) - Number(b.ticket.date)),
      ({ ticket }) => seqOf(ticket),
    );
    return this.#bySeq.get(seqKey(seq)) ?? [];
  }

  /** The tickets that a reference can mean, oldest first. A number with no date means those of any day. */
  matching(text: string): Entry[] {
    const exact = this.#board.get(text);
    if (exact) return [exact];
    const { stem, prefix, number, seq, rest } = parseReference(text);
    const named = this.#board.get(stem);
    if (named) return [named];
    const numbered = number ? (this.byNumber.get(number) ?? []) : seq ? this.withSeq(seq) : [];
    const found = prefix ? numbered.filter(({ ticket }) => ticket.prefix === prefix) : numbered;
    const [, from, to] = /^(.+?)-to-(.+)$/i.exec(rest ?? '') ?? [];
    if (!from || !to) return number || !rest ? found : [];
    const spelt = found.filter(({ id }) => id.toLowerCase().endsWith(`-${rest?.toLowerCase()}`));
    if (spelt.length > 0) return spelt;
    // The reference may lack the name's slug, or have one that the name lacks.
    const means = (role: string): boolean => overlap(to, role) || overlap(to.split('-')[0] ?? '', role);
    return found.filter(({ ticket }) => overlap(from, ticket.from) && means(ticket.to));
  }

  /** What a reference in a ticket means. A bare number is the latest as of that ticket's day, and stays so. */
  meantBy(writer: Entry, text: string, fits: (entry: Entry) => boolean): Entry[] {
    const found = this.matching(text).filter((entry) => entry !== writer && fits(entry));
    const { number, seq, stem } = parseReference(text);
    writer.searches.push({ key: keyOf(text) });
    if (number || this.#board.has(text)) return found;
    const own = writer.ticket.date;
    const date = found.findLast(({ ticket }) => ticket.date <= own)?.ticket.date;
    if (seq && !this.#board.has(stem))
      writer.searches.push(date === own ? { key: `${own}-${seq}` } : { seq, until: own });
    return found.filter(({ ticket }) => ticket.date === date);
  }
}
