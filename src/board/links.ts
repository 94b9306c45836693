import type { Ticket } from '../tickets/ticket.ts';
import { Catalogue } from './catalogue.ts';
import { linkDependencies } from './dependencies.ts';
import type { Board, Entry } from './entry.ts';
import type { History } from './history.ts';
import { inOrder } from './order.ts';
import { pinned } from './pins.ts';
import { linkReplies } from './replies.ts';
import { linkThreads } from './threads.ts';

interface Linked {
  history: History;
  causes: number;
  order: Ticket[];
  board: Board;
}

/** Linking is most of a fold's cost, and few of the journal's events bear on it. */
const linked = new WeakMap<readonly Ticket[], Linked>();

/** A new board of tickets that have their kinds and links, and no states yet. */
export function linkedBoard(tickets: readonly Ticket[], history: History, lead: string | undefined): Board {
  const order = inOrder(tickets, history, lead);
  const { causes } = history.tickets;
  const last = linked.get(tickets);
  const same = last?.history === history && last.causes === causes && last.order.every((it, at) => it === order[at]);
  const board = same ? withLinksOf(last.board) : link(order, history);
  linked.set(tickets, { history, causes, order, board });
  return board;
}

function link(order: Ticket[], history: History): Board {
  const board = new Map<string, Entry>();
  for (const ticket of order) board.set(ticket.id, unlinked(pinned(ticket, history)));
  const catalogue = new Catalogue(board);
  linkReplies(board, catalogue);
  linkThreads(board, catalogue, history);
  linkDependencies(board, catalogue);
  for (const entry of board.values()) {
    const successor = entry.kind === 'reply' && entry.replyTo?.successor;
    if (successor && successor.ticket.created < entry.ticket.created) entry.kind = 'note';
  }
  return board;
}

function withLinksOf(earlier: Board): Board {
  const board = new Map<string, Entry>();
  for (const { id, ticket } of earlier.values()) board.set(id, unlinked(ticket));
  const own = (entry: Entry): Entry => board.get(entry.id) ?? entry;
  for (const old of earlier.values()) {
    const entry = own(old);
    entry.kind = old.kind;
    entry.inferred = old.inferred;
    entry.thread = old.thread;
    entry.warnings = old.warnings;
    entry.searches = old.searches;
    entry.replyTo = old.replyTo && own(old.replyTo);
    entry.parent = old.parent && own(old.parent);
    entry.successor = old.successor && own(old.successor);
    for (const reply of old.replies) entry.replies.push(own(reply));
    for (const child of old.children) entry.children.push(own(child));
    for (const task of old.dependencies) entry.dependencies.push(own(task));
  }
  return board;
}

function unlinked(ticket: Ticket): Entry {
  return {
    id: ticket.id,
    ticket,
    kind: 'task',
    state: null,
    verdict: null,
    settled: true,
    replyTo: null,
    replies: [],
    parent: null,
    inferred: false,
    children: [],
    thread: ticket.id,
    successor: null,
    dependencies: [],
    warnings: [],
    searches: [],
    holder: null,
    pending: null,
    withheld: false,
    continues: null,
  };
}
