import { type Entry, isUnfinished } from '../../board/entry.ts';
import type { History } from '../../board/history.ts';
import { isSystem } from '../../tickets/address.ts';
import { ApprovalHistory } from '../approvals/index.ts';
import { AccountHistory, type WorkedTurn } from './history.ts';

/** One task's life. Times are in milliseconds since 1970. */
export interface Span {
  id: string;
  seq: string;
  role: string;
  title: string;
  state: Entry['state'];
  written: number;
  delivered: number | null;
  /** Null while it is unfinished. */
  finished: number | null;
  turns: { start: number; end: number }[];
}

export function spanOf(task: Entry, turns: WorkedTurn[], history: History): Span {
  const { id, state, ticket } = task;
  const delivered = takenUpAt(task, history);
  const own = turns.filter(({ role }) => role === task.holder);
  const signs = [ticket.modified, delivered ?? 0, ...task.replies.map((it) => it.ticket.modified)];
  return {
    id,
    seq: ticket.seq,
    role: task.holder ?? ticket.to,
    title: ticket.title,
    state,
    written: Math.round(ticket.created),
    delivered,
    finished: isUnfinished(task) ? null : Math.round(Math.max(ticket.created, ...signs)),
    turns: own.map(({ turn, end }) => ({ start: turn, end })),
  };
}

/** When a task stopped waiting: a role received it, or the person approved a step that has no role. */
export function takenUpAt({ id, ticket }: Entry, history: History): number | null {
  return (
    (isSystem(ticket.to)
      ? history.of(ApprovalHistory).approved.get(id)?.at
      : history.of(AccountHistory).receivedAt.get(id)) ?? null
  );
}
