import { append } from '../support/collections.ts';
import { PagedMap, type Pages, ticketPage } from '../support/pages.ts';
import type { Entry, Search } from './entry.ts';
import { keyOf, keysOf, seqOf } from './search-keys.ts';

/** Finished threads that left the working set together, as they refer to each other. */
export interface Group {
  /** The id of its first ticket. */
  name: string;
  ids: string[];
  /** As paths from the workspace's root. */
  files: string[];
  keys: string[];
  /** What it looked for beyond its own keys. A new ticket that fits would change its links. */
  searches: Search[];
}

export interface OldThreadsSummary {
  tickets: number;
  /** The dates that old tickets have had, in order. */
  days: string[];
}

/** Which threads are out of the working set, and how to find one again. Their text stays in their files. */
export class OldThreads {
  readonly summary: OldThreadsSummary;
  readonly #groups: PagedMap<Group>;
  /** The name of the group that has each key. No two share one. */
  readonly #holders: PagedMap<string>;
  /** The groups that searched for a key, or for a day's number up to some date. */
  readonly #seekers: PagedMap<{ group: string; until?: string }[]>;
  /** The names of each day's groups. */
  readonly #byDay: PagedMap<Set<string>>;

  constructor(pages: Pages, summary: OldThreadsSummary = { tickets: 0, days: [] }) {
    // Pages of their own, since a search through all days should not load the history of each.
    const paged = <Value>(name: string): PagedMap<Value> =>
      new PagedMap<Value>((key) => `old ${ticketPage(key)}`).attach(pages, name);
    this.summary = summary;
    this.#groups = paged('groups');
    this.#holders = paged('holders');
    this.#seekers = paged('seekers');
    this.#byDay = paged('days');
  }

  add(entries: Entry[], files: string[]): void {
    const ids = entries.map(({ id }) => id);
    const keys = new Set(entries.flatMap(({ ticket }) => keysOf(ticket)));
    const searches = entries.flatMap((entry) => entry.searches).filter((it) => !('key' in it && keys.has(it.key)));
    const name = ids[0] ?? '';
    this.#groups.set(name, { name, ids, files, keys: [...keys], searches });
    for (const key of keys) this.#holders.set(key, name);
    for (const search of searches) {
      const until = 'until' in search ? search.until : undefined;
      append(this.#seekers, seekerKey(search), { group: name, until });
    }
    const { days } = this.summary;
    for (const date of new Set(entries.map(({ ticket }) => ticket.date))) {
      this.#byDay.set(dayKey(date), (this.#byDay.get(dayKey(date)) ?? new Set<string>()).add(name));
      if (days.lastIndexOf(date) < 0) days.splice(days.findLastIndex((day) => day < date) + 1, 0, date);
    }
    this.summary.tickets += ids.length;
  }

  remove({ name, ids, keys, searches }: Group): void {
    this.#groups.delete(name);
    for (const key of keys) this.#holders.delete(key);
    for (const key of searches.map(seekerKey)) {
      const others = this.#seekers.get(key)?.filter(({ group }) => group !== name) ?? [];
      if (others.length > 0) this.#seekers.set(key, others);
      else this.#seekers.delete(key);
    }
    this.summary.tickets -= ids.length;
  }

  withKey(key: string): Group | undefined {
    return this.summary.tickets > 0 ? this.#groups.get(this.#holders.get(key) ?? '') : undefined;
  }

  withTicket(id: string): Group | undefined {
    const group = this.withKey(keyOf(id));
    return group?.ids.includes(id) ? group : undefined;
  }

  /** Every group, those of the latest day first. */
  *newestFirst(): Generator<Group> {
    const met = new Set<string>();
    for (const date of this.summary.days.toReversed()) {
      for (const name of [...(this.#byDay.get(dayKey(date)) ?? [])].reverse()) {
        const group = met.has(name) ? undefined : this.#groups.get(name);
        met.add(name);
        if (group) yield group;
      }
    }
  }

  /** The groups that an entry's links depend on, and those whose links depend on it. */
  touchedBy({ ticket, searches }: Entry): Group[] {
    const keys = keysOf(ticket);
    const sought = searches.flatMap((search) =>
      'key' in search
        ? search.key
        : this.summary.days.filter((date) => date <= search.until).map((date) => `${date}-${search.seq}`),
    );
    const seekers = [...keys, seqKeyOf(seqOf(ticket))]
      .flatMap((key) => this.#seekers.get(key) ?? [])
      .filter(({ until = ticket.date }) => ticket.date <= until);
    return [
      ...[...keys, ...sought].flatMap((key) => this.withKey(key) ?? []),
      ...seekers.flatMap(({ group }) => this.#groups.get(group) ?? []),
    ];
  }
}

function seekerKey(search: Search): string {
  return 'key' in search ? search.key : seqKeyOf(search.seq);
}

function seqKeyOf(seq: string): string {
  return `seq ${seq}`;
}

function dayKey(date: string): string {
  return `${date}-0`;
}
