import { basename } from 'node:path';
import type { Snapshot } from '../../api/snapshot.ts';
import type { NearMissSummary, TicketSummary } from '../../api/tickets.ts';
import type { InboxItem } from '../../features/inbox/index.ts';
import { groupBy } from '../../support/collections.ts';
import { matcher, nameFits } from './filter.ts';
import { NEAR_MISSES, type TreeState, ticketsOf } from './state.ts';
import { RANKS, Work } from './work.ts';

/** One thing in the tree that can be selected. */
export interface TreeRow {
  key: string;
  ticket: TicketSummary | null;
  /** What a row that is no ticket shows. */
  label?: string;
  /** Its file, from the project's root. */
  file: string | null;
  /** The branch lines before it, and before the note under it. */
  branch: string;
  stem: string;
  fold: 'open' | 'folded' | null;
  /** Why it waits, or what is wrong with it. */
  note: string | null;
  /** What it needs from the person. */
  need?: InboxItem;
  /** The id of the change that it is, or is part of. */
  change?: string;
}

/** Deeper levels share the last indent, so that a title is always left room. */
const DEEPEST_INDENT = 8;
/** More near misses than this would push the work off the screen, so they fold. */
const MOST_LOOSE_MISSES = 3;

interface Rows {
  /** The threads that need the person, and the others. */
  pressing: TreeRow[];
  others: TreeRow[];
  all: TreeRow[];
  files: Set<string | null>;
}

let last: (Rows & { inputs: unknown[] }) | undefined;

/** What needs the person, the near misses, the work under way, and last the finished, each above its children. */
export function treeRows(snapshot: Snapshot, tree: TreeState): TreeRow[] {
  const { inbox, changes } = snapshot.status;
  // Every key and every frame asks for the rows, and there may be tens of thousands. Each status is a new object.
  const standing = JSON.stringify([inbox, changes.map(({ id, state }) => id + state)]);
  const inputs = [snapshot.tickets, standing, tree.archive, tree.folded, tree.unfolded, tree.filter];
  if (!last?.inputs.every((input, index) => input === inputs[index])) last = { inputs, ...ticketRows(snapshot, tree) };
  const { pressing, others, all, files } = last;
  // A ticket for a role that the team lacks has its own row, which says so and from which it can be reassigned.
  const misses = missRows(
    snapshot.nearMisses.filter(({ file }) => !files.has(file)),
    tree,
  );
  return misses.length > 0 ? pressing.concat(misses, others) : all;
}

export function selectedIndex(rows: TreeRow[], { selected, index }: TreeState): number {
  if (selected === null) return Math.min(0, rows.length - 1);
  const found = rows.findLastIndex(({ key }) => key === selected);
  return found < 0 ? Math.min(index, rows.length - 1) : found;
}

function ticketRows(snapshot: Snapshot, tree: TreeState): Rows {
  const { folded, unfolded, filter } = tree;
  const tickets = ticketsOf(snapshot, tree);
  const work = new Work(tickets, snapshot.status);
  const { byId } = work;
  const own = tickets.filter((ticket) => work.hasOwnRow(ticket));
  const shown = new Set(own.map(({ id }) => id));
  const above = ({ id, parent, replyTo, thread }: TicketSummary): string | null => {
    // What was only started beside a change is no part of it, and would be hidden in its fold.
    const first = work.changes.has(thread) || work.changes.has(id) ? null : thread;
    const links = [replyTo, byId.get(replyTo ?? '')?.replyTo, parent, first];
    return links.find((it) => it && it !== id && shown.has(it)) ?? null;
  };

  // What fits a filter is shown with all that is above it, folded or not.
  const kept = new Set<TicketSummary>();
  for (const match of filter ? own.filter(matcher(filter)) : []) {
    for (let at: TicketSummary | undefined = match; at && !kept.has(at); at = byId.get(above(at) ?? '')) kept.add(at);
  }
  const below = groupBy(filter ? own.filter((ticket) => kept.has(ticket)) : own, above);

  const isFolded = (ticket: TicketSummary, isRoot: boolean): boolean => {
    if (filter || unfolded.has(ticket.id)) return false;
    return folded.has(ticket.id) || work.changes.has(ticket.id) || (isRoot && work.rankOf(ticket) === RANKS.finished);
  };
  const byRank = groupBy(below.get(null) ?? [], (ticket) => work.rankOf(ticket));
  byRank.get(RANKS.finished)?.reverse();
  const roots = Object.values(RANKS).flatMap((rank) => byRank.get(rank) ?? []);

  const [pressing, others]: [TreeRow[], TreeRow[]] = [[], []];
  const stack = roots
    .map((ticket) => ({ ticket, branch: '', stem: '', change: undefined as string | undefined }))
    .reverse();
  for (let item = stack.pop(); item; item = stack.pop()) {
    const { ticket, branch, stem } = item;
    const { id, file } = ticket;
    const children = below.get(id) ?? [];
    const fold = children.length === 0 ? null : isFolded(ticket, branch === '') ? 'folded' : 'open';
    const change = work.changes.has(id) ? id : item.change;
    const row = {
      key: id,
      ticket,
      file,
      branch,
      stem,
      fold,
      note: noteOn(ticket),
      need: work.needs.get(id),
      change,
    } as const;
    (work.rankOf(ticket) <= RANKS.needsYou ? pressing : others).push(row);
    if (fold !== 'open') continue;
    const indent = stem.slice(0, DEEPEST_INDENT);
    children.toReversed().forEach((child, fromEnd) => {
      stack.push({
        ticket: child,
        branch: indent + (fromEnd ? '├ ' : '└ '),
        stem: indent + (fromEnd ? '│ ' : '  '),
        change,
      });
    });
  }
  const all = pressing.concat(others);
  return { pressing, others, all, files: new Set(tickets.map(({ file }) => file)) };
}

function missRows(misses: NearMissSummary[], { folded, filter }: TreeState): TreeRow[] {
  const blank = { ticket: null, file: null, branch: '', stem: '', fold: null, note: null };
  const rows = misses
    .filter(({ file }) => nameFits(basename(file), filter))
    .map(({ file, cause, likely }) => {
      const meant = likely && (basename(likely) === basename(file) ? likely : basename(likely));
      return { ...blank, key: file, file, label: basename(file), note: meant ? `${cause}. Likely ${meant}` : cause };
    });
  if (rows.length <= MOST_LOOSE_MISSES) return rows;
  const fold = folded.has(NEAR_MISSES) ? 'folded' : 'open';
  const heading: TreeRow = { ...blank, key: NEAR_MISSES, label: `${rows.length} files cannot be routed`, fold };
  return fold === 'open' ? [heading, ...rows] : [heading];
}

function noteOn({ waiting, warnings, state, archived }: TicketSummary): string | null {
  return waiting?.detail ?? (archived || state === 'done' ? null : (warnings[0] ?? null));
}
