import { overlap } from '../tickets/address.ts';
import type { Catalogue } from './catalogue.ts';
import { type Board, current, type Entry } from './entry.ts';
import type { History } from './history.ts';
import { keyOf } from './search-keys.ts';

/** How many of a thread's latest tasks are tried as the parent of the next. */
const REACH = 200;

/** Each ticket hangs from at most one other and never in a circle. Its thread is whatever is at the top. */
class Forest {
  readonly #towardsTop = new Map<Entry, Entry>();

  top(entry: Entry): Entry {
    let top = entry;
    for (let next = this.#towardsTop.get(top); next; next = this.#towardsTop.get(top)) top = next;
    // Path compression: without it, a chain of parents would cost its length squared.
    for (let at = entry; at !== top; ) {
      const next = this.#towardsTop.get(at) ?? top;
      if (next !== top) this.#towardsTop.set(at, top);
      at = next;
    }
    return top;
  }

  hang(entry: Entry, from: Entry | null | undefined): from is Entry {
    const top = from && !this.#towardsTop.has(entry) ? this.top(from) : entry;
    if (top !== entry) this.#towardsTop.set(entry, top);
    return top !== entry;
  }
}

/** Links tasks to their successors and parents, and gives every ticket its thread. */
export function linkThreads(board: Board, catalogue: Catalogue, history: History): void {
  const forest = new Forest();
  const predecessors = new Map<Entry, Entry>();
  for (const entry of board.values()) {
    const { supersedes } = entry.ticket;
    const [old] = supersedes && entry.kind === 'task' ? catalogue.meantBy(entry, supersedes, isTask) : [];
    if (old && !old.successor && forest.hang(entry, old)) {
      old.successor = entry;
      predecessors.set(entry, old);
    }
    if (forest.hang(entry, entry.replyTo)) entry.replyTo.replies.push(entry);
    else entry.replyTo = null;
  }
  const under = (entry: Entry, parent: Entry | undefined): boolean => {
    const hung = forest.hang(entry, parent);
    if (hung) entry.parent = current(parent);
    return hung;
  };
  // Stated links are made first, so that no inferred link can displace one.
  for (const entry of board.values()) if (!entry.replyTo) under(entry, statedParent(entry, catalogue));
  const keyed = new Map<string, Entry[]>();
  const numbered = new Map<string, Entry[]>();
  for (const entry of board.values()) {
    if (entry.replyTo) continue;
    const sighting = history.tickets.seen.get(entry.id);
    for (const id of [sighting?.parent, sighting?.beside]) if (id) entry.searches.push({ key: keyOf(id) });
    const { threadKey, number } = entry.ticket;
    const sameKey = threadKey ? (keyed.get(threadKey) ?? []) : [];
    const sameNumber = numbered.get(number) ?? [];
    entry.inferred =
      under(entry, board.get(sighting?.parent ?? '')) ||
      forest.hang(entry, board.get(sighting?.beside ?? '')) ||
      under(entry, handedDown(entry, sameKey)) ||
      forest.hang(entry, sameKey[0]) ||
      under(entry, handedDown(entry, sameNumber));
    entry.parent ??= predecessors.get(entry)?.parent ?? null;
    entry.parent?.children.push(entry);
    if (threadKey) keyed.set(threadKey, sameKey);
    numbered.set(number, sameNumber);
    sameKey.push(entry);
    sameNumber.push(entry);
  }
  for (const entry of board.values()) entry.thread = forest.top(entry).id;
}

function statedParent(entry: Entry, catalogue: Catalogue): Entry | undefined {
  const { parent } = entry.ticket;
  if (!parent) return undefined;
  const named = catalogue.meantBy(entry, parent, () => true);
  const found = handedDown(entry, named) ?? named.find(isTask) ?? named[0];
  if (!found) entry.warnings.push(`its parent, ${parent}, is not here`);
  return found?.kind === 'reply' ? (found.replyTo ?? found) : found;
}

/** The latest of some tasks that was addressed to this one's sender. */
function handedDown({ ticket }: Entry, earlier: Entry[]): Entry | undefined {
  if (earlier.length === 0 || !ticket.to) return undefined;
  return earlier.slice(-REACH).findLast((other) => isTask(other) && overlap(other.ticket.to, ticket.from));
}

function isTask({ kind }: Entry): boolean {
  return kind === 'task';
}
