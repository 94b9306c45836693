import { type Entry, isUnfinished, threadOf } from '../../board/entry.ts';
import { claimOf } from '../../board/rulings.ts';
import { currentTasks } from '../../routing/current-tasks.ts';
import type { RoleView, TeamState, WaitReason } from '../../routing/plan-input.ts';
import { rolesOf } from '../../routing/rules.ts';
import { isPerson } from '../../tickets/address.ts';
import { awaitsRepair } from '../checks/index.ts';
import { excerpt } from './verdict.ts';

/** Something that keeps an item from going on until a person sees to it. */
export interface Obstacle {
  /** Changes when it is another occasion, or when the person has begun to answer. */
  key: string;
  text: string;
  /** The least time to wait before the item is parked, in milliseconds, however short `park_after` is. */
  atLeast?: number;
}

/** The waits that end by themselves, or that the person has asked for. */
const PASSING: WaitReason[] = [
  'unreachable',
  'stopped',
  'starting',
  'working',
  'busy',
  'dependency',
  'lock',
  'check',
  'paused',
  'limited',
  'error',
];

/**
 * None while a role of the item is paused, at its usage limit or in an outage, as all else may only follow from that.
 * `others` are the threads of the other items in hand.
 */
export function obstaclesTo(request: Entry | undefined, state: TeamState, others: Set<string>): Obstacle[] {
  const { board, history, project } = state;
  const tasksInHand = currentTasks(state);
  if (!request) {
    // A role that works with no task may be on one of those that were deleted.
    const mayGoOn = state.roles.some(({ id, state: shown }) => shown === 'working' && !tasksInHand.has(id));
    const atLeast = mayGoOn ? project.config.limits.stall : 0;
    return [{ key: `deleted ${mayGoOn}`, text: 'Its tickets were deleted, perhaps by git.', atLeast }];
  }
  const thread = threadOf(board, request);
  const tasks = thread.filter((task) => task !== request && (isUnfinished(task) || task.state === 'blocked'));
  if (tasks.length === 0) return [{ key: `idle ${thread.length}`, text: 'None of its tickets is left to work on.' }];
  const roles = tasks.flatMap((task) => rolesOf(task, project));
  const { paused, limitedSince, erroredSince } = history.roles;
  if (roles.some(({ id }) => paused.has(id) || limitedSince.has(id) || erroredSince.has(id))) return [];
  // If the item that it queues behind cannot move, that one is parked.
  const isQueued = (task: Entry): boolean =>
    task.state === 'open' &&
    !isPerson(task.ticket.to) &&
    state.waiting.get(task.id)?.reason !== 'approval' &&
    rolesOf(task, project).some(({ id }) => others.has(tasksInHand.get(id)?.thread ?? ''));
  const own = tasks.filter((task) => !isQueued(task));
  const known = [...own, ...questionsAside(own, state)].flatMap((task) => obstacleTo(task, state) ?? []);
  return own.length < tasks.length ? known : [...known, ...standstill(tasks, state)];
}

/** What the item's roles have sent the person since they took their tasks, even in a thread of its own. */
function questionsAside(tasks: Entry[], { board }: TeamState): Entry[] {
  return [...board.values()].filter(
    (entry) =>
      isPerson(entry.ticket.to) &&
      isUnfinished(entry) &&
      !tasks.includes(entry) &&
      tasks.some(({ holder, id, state }) => state === 'active' && holder === entry.ticket.from && id < entry.id),
  );
}

/** Whatever the reason, an item does not move while no role works and no check runs. */
function standstill(tasks: Entry[], state: TeamState): Obstacle[] {
  const { board, roles, waiting, project } = state;
  const isBusy = ({ state: shown, delivering }: RoleView): boolean =>
    delivering || shown === 'working' || shown === 'starting';
  const tasksInHand = [...currentTasks(state).values()];
  const isWithServer = ({ id, continues }: Entry): boolean => {
    const task = board.get(continues ?? id);
    return Boolean(task?.pending && !awaitsRepair(task, state.history));
  };
  if (roles.some(isBusy) || [...tasks, ...tasksInHand].some(isWithServer)) return [];
  const causes = tasks.map(
    ({ id, ticket, holder }) => `${ticket.seq}: ${waiting.get(id)?.detail ?? `with ${holder ?? ticket.to}`}`,
  );
  return [
    {
      key: `standstill ${tasks.map(({ id }) => id)} ${roles.map(({ since, typedAt }) => Math.max(since, typedAt))}`,
      text: `Nothing moved it on (${causes.join('; ')}).`,
      // A role that has a task and is at rest gets its reminders first.
      atLeast: tasksInHand.length > 0 ? project.config.limits.stall : 0,
    },
  ];
}

function obstacleTo(task: Entry, state: TeamState): Obstacle | null {
  const { id, ticket, holder } = task;
  const role = rolesOf(task, state.project).flatMap((it) => state.roles.filter((view) => view.id === it.id))[0];
  const found = (cause: string, text: string): Obstacle => ({ key: `${id} ${cause} ${role?.typedAt}`, text });
  if (task.state === 'blocked') {
    const claim = claimOf(task);
    const what = task.verdict === 'question' ? 'asked a question that nobody answered' : 'is blocked';
    return found(claim.id, `${holder ?? ticket.to} ${what}: ${excerpt(claim)}`);
  }
  if (isPerson(ticket.to)) {
    const asker = state.roles.find((view) => view.id === ticket.from);
    if (asker?.state === 'working') return null;
    const text = `${ticket.from} asked a question that nobody answered: ${[...new Set([ticket.title, excerpt(task)])].join(' ')}`;
    return found(`person ${asker?.typedAt}`, text);
  }
  const trouble = role && troubleOf(role, state);
  if (trouble) return found(`${role.state} ${role.since}`, `${role.id} ${trouble}.`);
  if (state.history.deliveries.unanswered.has(id) && role?.state !== 'working')
    return found('unanswered', `${holder} did not answer ${ticket.seq}, though it was reminded.`);
  const waiting = state.waiting.get(id);
  if (!waiting || PASSING.includes(waiting.reason)) return null;
  return found(waiting.reason, `${ticket.seq} was never sent: ${waiting.detail}.`);
}

function troubleOf({ state, why, since, outputAt, draft }: RoleView, { project, now }: TeamState): string | null {
  if (state === 'asking') return 'showed a dialog that nobody answered';
  if (state === 'exited') return `has exited: ${why.replace(/\.$/, '')}`;
  if (state === 'starting' && now > since + project.config.limits.check) return 'did not start';
  if (state === 'unreachable' && now > since + project.config.limits.stall) return 'was out of reach';
  if (state === 'unknown') return 'showed a screen that cannot be read';
  if (state === 'idle' && draft) return 'has unsent text in its input box';
  return state === 'working' && now > outputAt + project.config.limits.stall ? 'stalled' : null;
}
