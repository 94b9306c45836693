import { type Entry, isUnfinished, threadOf } from '../../board/entry.ts';
import { changeOf, isRun, stepMarkOf } from '../../board/system.ts';
import type { ProjectState } from '../../routing/plan-input.ts';
import { groupBy } from '../../support/collections.ts';
import { isPerson } from '../../tickets/address.ts';
import { CheckHistory } from '../checks/index.ts';
import { AccountHistory, type WorkedTurn } from './history.ts';
import { type Span, spanOf, takenUpAt } from './timeline.ts';
import { type Bill, billOf } from './totals.ts';

/** What some tasks took. Null is unknown. */
export interface Account extends Bill {
  tasks: number;
  /** From the writing of each task to its delivery, or to its approval if it is a step with no role. */
  waitingMs: number | null;
  workingMs: number;
  turns: number;
  /** The most tries that any of the tasks needed, by checks or by a workflow going back. */
  rounds: number;
}

export type Row = { id: string } & Account;
export type TicketRow = Row & { title: string; state: Entry['state']; thread: string };

/** As `report --json` prints it. Fields may be added, and are never removed or changed. */
export interface Report {
  now: number;
  /** The thread that it is limited to. */
  thread: string | null;
  total: Account;
  roles: Row[];
  /** By `agent`, or `agent/model` where the config names a model. */
  models: Row[];
  /** By `workflow/step`. */
  steps: Row[];
  threads: TicketRow[];
  tickets: TicketRow[];
  /** The tasks of the thread that was asked for, or else of the newest. */
  timeline: Span[];
}

export interface Scope {
  /** Within the thread, only the tasks of this run. */
  change?: string;
  thread?: string;
  since?: number;
  now: number;
}

export function reportOf(projectState: ProjectState, { thread, change, since = 0, now }: Scope): Report {
  const { board, history, project } = projectState;
  const inScope = (entry: Entry | undefined): boolean =>
    !thread || (entry?.thread === thread && (!change || changeOf(entry)?.id === change));
  // One thread's report reads nothing of the others.
  const first = board.get(thread ?? '');
  const entries = first ? threadOf(board, first) : [...board.values()];
  const accounts = history.of(AccountHistory);
  const turns = (first ? accounts.turnsOf(entries.map(({ id }) => id)) : accounts.turns.slice(0)).filter(
    (it) => it.end >= since && inScope(board.get(it.ticket ?? '')),
  );
  const byTask = groupBy(turns, (turn) => taskOf(turn, projectState));
  const wasHere = (task: Entry): boolean =>
    Boolean(thread) || isUnfinished(task) || (history.of(AccountHistory).receivedAt.get(task.id) ?? -1) >= since;
  const tasks = entries.filter(
    (it) => it.kind === 'task' && !it.continues && inScope(it) && (byTask.has(it) || wasHere(it)),
  );
  const account = (some: Entry[], their: WorkedTurn[]): Account => accountOf(some, their, projectState, now);
  const rows = (
    ofTask: (task: Entry) => string | undefined,
    ofTurn: (turn: WorkedTurn) => string | undefined,
  ): Row[] => {
    const [taskGroups, turnGroups] = [groupBy(tasks, ofTask), groupBy(turns, ofTurn)];
    return [...new Set([...taskGroups.keys(), ...turnGroups.keys()])].flatMap((id) =>
      id ? { id, ...account(taskGroups.get(id) ?? [], turnGroups.get(id) ?? []) } : [],
    );
  };
  const byTicket = (keyOf: (task: Entry) => string | undefined): Row[] =>
    rows(keyOf, (turn) => {
      const task = taskOf(turn, projectState);
      return task && keyOf(task);
    });
  const titled = (row: Row): TicketRow[] => {
    const entry = board.get(row.id);
    return entry ? [{ ...row, title: entry.ticket.title, state: entry.state, thread: entry.thread }] : [];
  };

  const order = project.roles.map(({ id }) => id);
  const shown = thread ?? tasks.at(-1)?.thread;
  return {
    now,
    thread: thread ?? null,
    total: account(tasks, turns),
    roles: rows(
      (task) => task.holder ?? order.find((id) => id === task.ticket.to),
      ({ role }) => role,
    )
      .filter(({ id }) => !isPerson(id))
      .sort((a, b) => order.indexOf(a.id) - order.indexOf(b.id)),
    models: rows((task) => agentLabel(byTask.get(task)?.find(({ role }) => role === task.holder)), agentLabel),
    steps: byTicket((task) => stepOf(task, projectState)),
    threads: byTicket((task) => task.thread).flatMap(titled),
    tickets: byTicket((task) => task.id).flatMap(titled),
    timeline: tasks
      .filter((task) => task.thread === shown && inScope(task))
      .map((task) => spanOf(task, byTask.get(task) ?? [], history)),
  };
}

/** The task that a turn worked on. A role that reads an answer goes on with its own task, and a repair with its first. */
function taskOf({ ticket, role }: WorkedTurn, { board }: ProjectState): Entry | undefined {
  const cause = board.get(ticket ?? '');
  let entry = cause;
  while (entry?.replyTo) entry = entry.replyTo;
  if (entry !== cause && entry?.holder !== role && entry?.parent?.holder === role) entry = entry.parent;
  return board.get(entry?.continues ?? '') ?? entry;
}

function agentLabel(turn: WorkedTurn | undefined): string | undefined {
  return turn && [turn.agent, turn.model].filter(Boolean).join('/');
}

function stepOf(task: Entry, { board }: ProjectState): string | undefined {
  const mark = stepMarkOf(task);
  return mark ? `${board.get(mark.run)?.ticket.fields.workflow}/${mark.step}` : undefined;
}

function accountOf(tasks: Entry[], turns: WorkedTurn[], projectState: ProjectState, now: number): Account {
  const { checks } = projectState.history.of(CheckHistory);
  const queued = tasks.filter((task) => !isRun(task) && !isPerson(task.ticket.to));
  const waits = queued.flatMap((task) => {
    const until = takenUpAt(task, projectState.history) ?? (isUnfinished(task) ? now : null);
    return until === null ? [] : Math.max(0, Math.round(until - task.ticket.created));
  });
  const tries = (task: Entry): number => Math.max(stepMarkOf(task)?.round ?? 1, checks.get(task.id)?.length ?? 1);
  return {
    tasks: tasks.length,
    waitingMs: waits.length === 0 && queued.length > 0 ? null : waits.reduce((sum, wait) => sum + wait, 0),
    workingMs: turns.reduce((sum, { ms }) => sum + ms, 0),
    turns: turns.length,
    rounds: tasks.reduce((most, task) => Math.max(most, tries(task)), 0),
    ...billOf(turns, projectState),
  };
}
