import { type Entry, isUnfinished } from '../../board/entry.ts';
import type { Change } from '../../git/trees.ts';
import { currentTasks } from '../../routing/current-tasks.ts';
import type { PlanInput } from '../../routing/plan-input.ts';
import { rulesFor } from '../../routing/rules.ts';
import { covers } from '../../support/globs.ts';
import type { Moment } from './history.ts';

type AttributionInput = Pick<PlanInput, 'project' | 'board' | 'history'>;

/** The task whose work a role goes on with when it is given a ticket. A repair is part of the task that it repairs. */
export function taskBehind(entry: Entry, role: string, input: AttributionInput): Entry | undefined {
  const whole = (task?: Entry | null): Entry | undefined => input.board.get(task?.continues ?? task?.id ?? '');
  if (entry.kind === 'task') return whole(entry);
  const taskInHand = whole(currentTasks(input).get(role));
  // The files must stay where they are while a check runs on them.
  if (taskInHand?.pending) return taskInHand;
  const answered = entry.replyTo?.replyTo ?? entry.replyTo;
  const resumed = [answered, answered?.parent].find((task) => task?.holder === role && isUnfinished(task));
  return whole(resumed) ?? taskInHand;
}

/** Whether a role may change a file of the project for a task. */
export function mayChange(path: string, ticket: string, roleId: string, input: AttributionInput): boolean {
  const task = input.board.get(ticket);
  const role = input.project.roles.find(({ id }) => id === roleId);
  const owns = task && role ? rulesFor(task, role, input).owns : role?.owns;
  return owns === undefined || covers(owns, path);
}

/** The time between one checkpoint and the next. The last one ends `now`. */
export function slicesOf(moments: readonly Moment[], now: string): (Change & Pick<Moment, 'working'>)[] {
  return moments.map(({ commit, working }, index) => ({
    from: commit,
    to: moments[index + 1]?.commit ?? now,
    working,
  }));
}

/** The stretches in which any of these tasks was worked on, oldest first, and the roles that had others meanwhile. */
export function stretchesOf(
  moments: readonly Moment[],
  tickets: ReadonlySet<string>,
  now: string,
): { changes: Change[]; beside: string[] } {
  const changes: Change[] = [];
  const beside = new Set<string>();
  for (const { from, to, working } of slicesOf(moments, now)) {
    if (![...working.values()].some((ticket) => tickets.has(ticket))) continue;
    for (const [role, ticket] of working) if (!tickets.has(ticket)) beside.add(role);
    const last = changes.at(-1);
    if (last?.to === from) last.to = to;
    else changes.push({ from, to });
  }
  return { changes, beside: [...beside] };
}
