import { createHash } from 'node:crypto';
import type { Attention } from '../../api/status.ts';
import { type Board, type Entry, isUnfinished } from '../../board/entry.ts';
import type { History } from '../../board/history.ts';
import { changeOf, wordsOf } from '../../board/system.ts';
import type { TeamState, Waiting } from '../../routing/plan-input.ts';
import { isSystem } from '../../tickets/address.ts';
import { ApprovalHistory } from './history.ts';

export interface Approval {
  /** It stands for the text that is shown and for its change's head, so an edit or a commit makes another approval. */
  id: string;
  ticket: string;
  summary: string;
}

export const AWAITS_APPROVAL = { reason: 'approval', detail: 'waits for your approval' } as const;

/** The replies that led to a task: those that its step reads, and those of the tasks that it waited for. */
export function groundsOf(task: Entry, board: Board, history: History): Entry[] {
  const read = wordsOf(task.ticket.fields.reads).flatMap((id) => board.get(id) ?? []);
  return [...read, ...task.dependencies.map((dependency) => reportOf(dependency, history))];
}

/** While the reply that ended a task is being edited it has not settled, but the person must still be shown it. */
function reportOf(task: Entry, history: History): Entry {
  const endedBy = history.tickets.outcomes.get(task.id)?.by;
  return task.replies.findLast(({ id, kind, settled }) => kind === 'reply' && (settled || id === endedBy)) ?? task;
}

function approvalId(task: Entry, board: Board, history: History): string {
  const head = history.of(ApprovalHistory).heads.get(changeOf(task)?.id ?? '');
  return idOf([...textsOf(task, board, history), ...(head ? [head] : [])]);
}

function textsOf(task: Entry, board: Board, history: History): string[] {
  return [task, ...groundsOf(task, board, history)].map(({ id, ticket }) => `${id} ${ticket.digest}`);
}

function idOf(lines: string[]): string {
  return `a${createHash('sha256').update(lines.join('\n')).digest('hex').slice(0, 7)}`;
}

export function isApproved(task: Entry, board: Board, history: History): boolean {
  const given = history.of(ApprovalHistory).approved.get(task.id);
  if (!given) return false;
  // One from version 0.1 lists no early replies, and is for the texts alone.
  return given.id === (given.early ? approvalId(task, board, history) : idOf(textsOf(task, board, history)));
}

/** What waits for the person's approval now. */
export function approvalsOf(state: {
  board: Board;
  history: History;
  waiting: ReadonlyMap<string, Waiting>;
}): Approval[] {
  const { board, history, waiting } = state;
  return [...waiting]
    .flatMap(([id, { reason }]) => (reason === 'approval' && board.get(id)) || [])
    .filter((task) => isUnfinished(task) && !isApproved(task, board, history))
    .map((task) => {
      const { seq, title, to } = task.ticket;
      return {
        id: approvalId(task, board, history),
        ticket: task.id,
        summary: `${seq} ${title}${isSystem(to) ? '' : `, for ${to}`}`,
      };
    });
}

export function approvalAttention(state: TeamState): Attention[] {
  return approvalsOf(state).map(({ id, ticket, summary }) => {
    const since = state.board.get(ticket)?.ticket.modified ?? 0;
    return { kind: 'approval', key: id, text: `Approve ${summary} (agentteam approval ${id})`, ticket, since };
  });
}
