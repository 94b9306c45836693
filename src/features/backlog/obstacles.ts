import { type Entry, isUnfinished, threadOf } from '../../board/entry.ts';
import { claimOf } from '../../board/rulings.ts';
import type { RoleView, TeamState, WaitReason } from '../../routing/plan-input.ts';
import { rolesOf } from '../../routing/rules.ts';
import { excerpt } from './verdict.ts';

/** Something that keeps an item from going on until a person sees to it. */
export interface Obstacle {
  /** Changes when it is another occasion, or when the person has begun to answer. */
  key: string;
  text: string;
}

/** The waits that end by themselves, or that the person has asked for. */
const PASSING: WaitReason[] = ['starting', 'working', 'busy', 'dependency', 'lock', 'check', 'paused', 'limited'];

/** None while a role of the item is paused or at its usage limit, as all else may only follow from that. */
export function obstaclesTo(request: Entry | undefined, state: TeamState): Obstacle[] {
  const { board, history, project } = state;
  const thread = request ? threadOf(board, request) : [];
  const tasks = thread.filter((task) => task !== request && (isUnfinished(task) || task.state === 'blocked'));
  if (tasks.length === 0) return [{ key: `idle ${thread.length}`, text: 'None of its tickets is left to work on.' }];
  const roles = tasks.flatMap((task) => rolesOf(task, project));
  if (roles.some(({ id }) => history.roles.paused.has(id) || history.roles.limitedSince.has(id))) return [];
  return tasks.flatMap((task) => obstacleTo(task, state) ?? []);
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
  if (state === 'unknown') return 'showed a screen that cannot be read';
  if (state === 'idle' && draft) return 'has unsent text in its input box';
  return state === 'working' && now > outputAt + project.config.limits.stall ? 'stalled' : null;
}
