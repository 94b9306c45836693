import { type Entry, isUnfinished, withReplies } from '../../board/entry.ts';
import { shortForm } from '../../board/lookup.ts';
import { claimOf } from '../../board/rulings.ts';
import { isRun, tasksWithin } from '../../board/system.ts';
import { roleIds } from '../../config/project.ts';
import { stepsBefore } from '../../config/schema/workflows.ts';
import type { Stat } from '../../git/diff.ts';
import { listed } from '../../git/files.ts';
import type { ProjectState, RoleView, Waiting, WaitReason } from '../../routing/plan-input.ts';
import { rolesOf, rulesFor, stepOf } from '../../routing/rules.ts';
import { oneLine } from '../../support/text.ts';
import type { CheckResult } from '../../team/live-team.ts';
import { isSystem, rolesFor } from '../../tickets/address.ts';
import { runOf, unreadRevision, WorkflowHistory } from '../workflows/index.ts';
import { isIsolated, recordOf } from './change-branch.ts';
import type { ChangeRecord, Publication } from './change-history.ts';
import { GitHistory } from './history.ts';

type ChangeState = 'queued' | 'working' | 'waiting' | 'ready' | 'merged' | 'published' | 'failed' | 'cancelled';

/** As `changes --json` prints it. Fields may be added, and are never removed or changed. */
export interface Change {
  /** The id of the run's request. */
  id: string;
  title: string;
  state: ChangeState;
  /** These three are null for a run in the shared checkout, and `head` until work begins. */
  branch: string | null;
  base: string | null;
  head: string | null;
  /** Its pull request. */
  url: string | null;
  /** Why it is `waiting`. Null in any other state. */
  waiting: string | null;
  /** What kind of thing it waits for. */
  waitsFor: 'dialog' | 'question' | 'approval' | 'role' | 'change' | 'check' | 'conflict' | 'hold' | null;
  /** The request's number, as people write it. */
  seq: string;
  workflow: string;
  /** The id of the backlog item that it is a try at. */
  item: string | null;
  /** The change that it is stacked on. */
  after: string | null;
  /** Its own commits are those from here to `head`. */
  start: string | null;
  /** The size of those commits. Null until there is one. */
  stat: Stat | null;
  /** The commit with which it reached its base. */
  merged: string | null;
  /** The roles that have one of its tasks now. */
  roles: string[];
  /** The commands that must pass on its head. With none, it is unchecked. */
  checks: string[];
  /** What is going on, or how it ended, in a few words. */
  detail: string;
  /** When it was asked for. */
  since: number;
}

/** With no `roles`, the server is down. */
type ChangeInput = ProjectState & { roles?: readonly RoleView[]; waiting?: ReadonlyMap<string, Waiting> };
type Standing = Pick<Change, 'state' | 'detail'> & Partial<Pick<Change, 'waitsFor'>>;

const TICKET_WAITS: Partial<Record<WaitReason, Change['waitsFor']>> = {
  approval: 'approval',
  untrusted: 'hold',
  dependency: 'change',
  budget: 'hold',
  loop: 'hold',
  held: 'hold',
  draft: 'hold',
  'no-role': 'role',
};

/** Why a change that has been pushed is only ready. */
const NOT_PUBLISHED: Record<Publication['state'], string> = {
  pushed: 'it has commits that are not pushed',
  unopened: 'pushed, with no pull request yet',
  open: 'it has commits that its pull request lacks',
  closed: 'its pull request was closed',
  merged: 'its pull request was merged without its latest commits',
};

/** Every change that is not archived, or that has unmerged work. The oldest comes first. */
export function changesIn(input: ChangeInput): Change[] {
  return [...input.board.values()]
    .filter(isRun)
    .filter((request) => !request.successor && (!request.ticket.archived || hasUnmergedWork(request, input)))
    .map((request) => describeChange(request, input));
}

export function describeChange(request: Entry, input: ChangeInput): Change {
  const { title, seq, fields, created } = request.ticket;
  const record = recordOf(input.history, request);
  const { state, detail, waitsFor = null } = standingOf(request, input);
  return {
    id: request.id,
    title,
    state,
    branch: record?.branch ?? null,
    base: record?.base ?? null,
    head: record?.head ?? record?.merged?.head ?? null,
    url: record?.publication?.url ?? null,
    waiting: state === 'waiting' ? detail : null,
    waitsFor,
    seq,
    workflow: String(fields.workflow),
    item: fields.item === undefined ? null : String(fields.item),
    after: record?.after ?? null,
    start: record?.start ?? null,
    stat: record?.stat ?? null,
    merged: record?.merged?.commit ?? null,
    roles: [...new Set(openTasks(request).flatMap(({ holder }) => holder ?? []))],
    checks: checksOf(request, input),
    detail,
    since: created,
  };
}

/** Whether nothing more is to be done about it, by the team or by the person. */
export function isClosed({ state, branch, item }: Change): boolean {
  // A backlog rolls a failed item back, and its next try is another change.
  const isRolledBack = state === 'failed' && item !== null;
  return state === 'merged' || state === 'cancelled' || (state === 'ready' && branch === null) || isRolledBack;
}

/** Whether its head is what its pull request has, or on another forge what was pushed. */
export function isPublished({ head, publication }: ChangeRecord): boolean {
  const isLive = publication?.state === 'open' || publication?.state === 'pushed';
  return isLive && publication.head === (head ?? publication.head);
}

export function hasUnmergedWork(request: Entry, { history }: Pick<ProjectState, 'history'>): boolean {
  const record = recordOf(history, request);
  if (!record || record.merged || request.state === 'cancelled') return false;
  return record.head ? record.head !== record.start : isPublished(record);
}

/** The tickets of the changes that have unmerged work. A backlog keeps track of its own items. */
export function ticketsOfUnmerged(state: ProjectState): Entry[] {
  return [...state.board.values()]
    .filter((entry) => isRun(entry) && entry.ticket.fields.item === undefined && hasUnmergedWork(entry, state))
    .flatMap(tasksWithin)
    .flatMap(withReplies)
    .filter(({ ticket }) => !ticket.archived);
}

/** The checks of a change's steps. Those of a deploy, or of any step after a merge or a push, are not about its files. */
export function checksOf(request: Entry, state: ProjectState): string[] {
  const run = runOf(request, state);
  if (!run) return [];
  const { workflow, progress } = run;
  const merges = workflow.steps.filter(({ merge, pr }) => merge || pr);
  const commands = workflow.steps.flatMap((step) => {
    if (!step.role || step.approve || progress.skipped.has(step.id)) return [];
    if (merges.some(({ id }) => stepsBefore(workflow, step.id).has(id))) return [];
    const task = state.board.get(progress.passed.get(step.id)?.ticket ?? '');
    const ids = rolesFor(step.role, roleIds(state.project));
    const [role] = task ? rolesOf(task, state.project) : state.project.roles.filter(({ id }) => ids.includes(id));
    if (!role || role.approve) return [];
    return task ? rulesFor(task, role, state).check : [...role.check, ...step.check];
  });
  return [...new Set(commands)];
}

/** What is known of these commands on one commit of a change: a failure, or else whether they all passed. */
export function verdictOn(record: ChangeRecord, head: string, commands: string[]): CheckResult | 'passed' | 'unknown' {
  const results = record.checked?.head === head ? record.checked.results : new Map<string, CheckResult>();
  if (commands.every((command) => results.get(command)?.passed)) return 'passed';
  return [...results.values()].find(({ passed }) => !passed) ?? 'unknown';
}

/** The nearest change below this one in its stack that is neither merged nor cancelled. */
export function changeBelow(record: ChangeRecord, state: ProjectState): ChangeRecord | null {
  const { board, history } = state;
  const below = history.of(GitHistory).changes.records.get(record.after ?? '');
  if (!below) return null;
  const isGone = below.merged || board.get(below.change)?.state === 'cancelled' || (below.start && !below.head);
  return isGone ? changeBelow(below, state) : below;
}

/** What the server must still do for a change whose steps have passed, before it is ready. */
export function nextChore(request: Entry, state: ProjectState): 'move' | 'check' | null {
  const record = recordOf(state.history, request);
  if (request.state !== 'done' || !record?.head || record.merged || record.conflict) return null;
  const below = changeBelow(record, state);
  if (below && (state.board.get(below.change)?.state !== 'done' || below.conflict)) return null;
  if (record.after && (record.after !== below?.change || record.start !== below.head)) return 'move';
  if (isPublished(record)) return null;
  // A backlog checks and commits its own items.
  if (record.adopted || record.head === record.start || request.ticket.fields.item !== undefined) return null;
  return verdictOn(record, record.head, checksOf(request, state)) === 'unknown' ? 'check' : null;
}

function standingOf(request: Entry, input: ChangeInput): Standing {
  const record = recordOf(input.history, request);
  if (unreadRevision(request, input.history))
    return whileUp(input, { state: 'queued', detail: 'it is being sent back' });
  if (isUnfinished(request)) return whileUp(input, standingOfRun(request, input));
  if (record?.merged) return { state: 'merged', detail: `as ${record.merged.commit.slice(0, 7)}` };
  if (request.state === 'cancelled') return { state: 'cancelled', detail: '' };
  if (record?.publication && isPublished(record) && !record.conflict && !nextChore(request, input)) {
    const { url, remote, branch } = record.publication;
    return { state: 'published', detail: url ?? `pushed as ${remote}/${branch}` };
  }
  const rollBack = input.history.of(GitHistory).changes.rollBacks.get(request.id);
  if (request.state === 'done' && rollBack !== undefined) return { state: 'failed', detail: rollBack };
  const isFailedItem = request.state === 'failed' && request.ticket.fields.item !== undefined;
  if (record?.start && !record.head && !isFailedItem) return { state: 'cancelled', detail: 'its branch was deleted' };
  if (request.state !== 'done')
    return { state: 'failed', detail: input.history.of(WorkflowHistory).finished.get(request.id)?.text ?? '' };
  if (record) return standingOfBranch(request, record, input);
  return { state: 'ready', detail: isIsolated(request, input) ? '' : 'it is in your checkout' };
}

function whileUp({ roles }: ChangeInput, standing: Standing): Standing {
  return roles || standing.state === 'waiting'
    ? standing
    : waitingFor('role', 'the team is down; agentteam up starts it');
}

function standingOfRun(request: Entry, input: ChangeInput): Standing {
  if (request.pending) return waitingFor('hold', request.pending.detail);
  const tasks = openTasks(request);
  for (const task of tasks) {
    const obstacle = obstacleTo(task, request, input);
    if (obstacle) return obstacle;
  }
  const busy = tasks.filter(({ holder, ticket }) => holder || isSystem(ticket.to));
  const isBetweenSteps = tasks.length === 0 && request.children.length > 0;
  if (busy.length === 0 && !isBetweenSteps) return { state: 'queued', detail: '' };
  const doing = busy.map(({ holder, pending, ticket: { fields } }) =>
    fields.step ? `${fields.step}${pending ? ', being checked' : holder ? ` by ${holder}` : ''}` : '',
  );
  return { state: 'working', detail: doing.filter(Boolean).join(', ') };
}

function obstacleTo(task: Entry, request: Entry, input: ChangeInput): Standing | null {
  const { history, roles, project } = input;
  const record = recordOf(history, request);
  if (task.state === 'blocked' && task.parent === request) {
    const question = claimOf(task);
    const words = oneLine(question.ticket.body.trim().replace(/^# .*\n*/, ''));
    if (question.replies.length === 0)
      return waitingFor('question', `${question.ticket.from} asks: ${words}`.slice(0, 300));
  }
  const wait = task.pending ?? input.waiting?.get(task.id);
  const kind = wait && TICKET_WAITS[wait.reason];
  if (wait && kind)
    return waitingFor(
      kind,
      kind === 'approval' ? `${task.ticket.fields.step ?? task.ticket.seq} ${wait.detail}` : wait.detail,
    );
  if (isSystem(task.ticket.to)) {
    const below = record && changeBelow(record, input);
    const needs = stepOf(task, input)?.pr ? 'published' : 'merged';
    if (!below || (needs === 'published' && isPublished(below))) return null;
    return waitingFor('change', `${nameOf(below, input)} must be ${needs} first`);
  }
  if (history.deliveries.unanswered.has(task.id)) return waitingFor('role', `${task.holder} has not answered`);
  const notice = [...history.notices.open.values()].find(
    ({ key }) => key.startsWith(`worktree:${task.id}:`) || key === `checked-out:${task.id}`,
  );
  if (notice) return waitingFor('hold', notice.text);
  if (task.pending || !roles) return null;
  // It waits for the person only if every role that could take it does.
  const ids = rolesFor(task.holder ?? task.ticket.to, roleIds(project));
  // A role that is still stopped has not been started because of whatever blocks the others.
  const able = roles.filter(({ id, state }) => ids.includes(id) && (state !== 'stopped' || ids.length === 1));
  const obstacles = able.map((role) =>
    obstacleIn(roles.find(({ id }) => id === role.startsAfter) ?? role, task, input),
  );
  return obstacles.every(Boolean) ? (obstacles[0] ?? null) : null;
}

function obstacleIn({ id, state, why, draft }: RoleView, task: Entry, { history }: ChangeInput): Standing | null {
  if (state === 'asking') return waitingFor('dialog', `${id} shows a dialog`);
  if (state === 'exited') return waitingFor('role', `${id} is not running: ${why}`);
  if (state === 'unreachable') return waitingFor('role', why);
  if (state === 'limited') return waitingFor('hold', `${id} is at its usage limit`);
  if (state === 'error') return waitingFor('hold', `${id} met an error, and is being asked to try again`);
  if (history.roles.paused.has(id) && state !== 'working') return waitingFor('hold', `${id} is paused`);
  return draft && state === 'idle' && !task.holder
    ? waitingFor('hold', `${id} has unsent text in its input box`)
    : null;
}

function standingOfBranch(request: Entry, record: ChangeRecord, input: ChangeInput): Standing {
  const again = `agentteam revise ${shortForm(request)}`;
  if (record.conflict) {
    const where = `it cannot be moved off ${nameOf(record.after, input)}, as it conflicts in ${listed(record.conflict.files)}`;
    return waitingFor('conflict', `${where}; ${again} --update has its builder do it`);
  }
  const chore = nextChore(request, input);
  if (chore)
    return whileUp(input, {
      state: 'working',
      detail: `${chore === 'move' ? 'moving it along' : 'checking its head'}`,
    });
  const below = changeBelow(record, input);
  if (below && (input.board.get(below.change)?.state !== 'done' || below.conflict))
    return waitingFor('change', `it builds on ${nameOf(below, input)}, which is not ready`);
  if (record.head === record.start || !record.head) return { state: 'ready', detail: 'it changed nothing' };
  const checks = checksOf(request, input);
  const verdict = verdictOn(record, record.head, checks);
  if (typeof verdict === 'object')
    return waitingFor(
      'check',
      `${verdict.name} fails on its head${verdict.log ? ` (${verdict.log})` : ''}; ${again} sends it back`,
    );
  const remarks = [checks.length === 0 && 'unchecked', record.publication && NOT_PUBLISHED[record.publication.state]];
  return { state: 'ready', detail: remarks.filter(Boolean).join(', ') };
}

function waitingFor(waitsFor: Change['waitsFor'], detail: string): Standing {
  return { state: 'waiting', waitsFor, detail };
}

function nameOf(change: ChangeRecord | string | undefined, { board }: ChangeInput): string {
  const id = typeof change === 'object' ? change.change : (change ?? '');
  return board.get(id)?.ticket.seq ?? id;
}

function openTasks(request: Entry): Entry[] {
  return tasksWithin(request).filter((task) => task !== request && (isUnfinished(task) || task.state === 'blocked'));
}
