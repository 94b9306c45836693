// What a role on a host has written is not run on this machine before the person merges it, or allows that.
import { type Entry, threadOf } from '../../board/entry.ts';
import { shortForm } from '../../board/lookup.ts';
import { changeOf, tasksWithin } from '../../board/system.ts';
import type { Hold } from '../../routing/holds.ts';
import type { ProjectState } from '../../routing/plan-input.ts';
import { rolesOf } from '../../routing/rules.ts';
import type { Verifier } from '../../team/live-team.ts';
import { taskBehind } from './attribution.ts';
import { changeBelow } from './change.ts';
import { recordOf } from './change-branch.ts';
import { GitHistory } from './history.ts';

/** The host whose code is on a ticket's branch, unless the person trusts that host. */
export function untrustedHostOf(entry: Entry, state: ProjectState): string | undefined {
  const { branches } = state.history.of(GitHistory);
  const hosts = tasksOnBranch(entry, state).flatMap(({ id }) => branches.get(id)?.host ?? []);
  return hosts.findLast((host) => !state.project.config.hosts[host]?.trusted);
}

/** Where the commits of a ticket's branch are checked: on the host that last built it, or with undefined here. */
export function checkingHostOf(entry: Entry, state: ProjectState): string | undefined {
  const { branches } = state.history.of(GitHistory);
  const last = tasksOnBranch(entry, state)
    .flatMap(({ id }) => branches.get(id) ?? [])
    .at(-1);
  return last?.host ?? barredHostOf(entry, state);
}

/** The same as `untrustedHostOf`, until the person has released one of the branch's tickets to a role here. */
function barredHostOf(entry: Entry, state: ProjectState): string | undefined {
  const host = untrustedHostOf(entry, state);
  if (!host) return undefined;
  const isAllowed = (ticket: Entry): boolean =>
    state.history.tickets.released.has(ticket.id) && isForRoleHere(ticket, state);
  return tasksBeside(entry, state).some((task) => [task, ...task.replies].some(isAllowed)) ? undefined : host;
}

/** A ticket would bring the branch into the worktree of a role here, where `setup` and the agent's own hooks run it. */
export const codeFromHost: Hold = (entry, state) => {
  if (!state.history.of(GitHistory).hasUsedHost) return null;
  const tasks = rolesOf(entry, state.project).flatMap(({ id, host }) => (!host && taskBehind(entry, id, state)) || []);
  const host = tasks.map((task) => barredHostOf(task, state)).find(Boolean);
  if (!host) return null;
  const detail = `${entry.ticket.to} would run code from ${host} on this machine; agentteam release ${shortForm(entry)} allows that`;
  return { reason: 'untrusted', detail };
};

/** For a task here whose branch got a host's code after it had begun. Its repair then waits for the person. */
export const keepCodeOnHost: Verifier = {
  applies: (rules) => rules.check.length > 0,
  first: true,
  async verify({ team, task, role }) {
    const state = team.store.getState();
    const host = !role.host && state.history.of(GitHistory).hasUsedHost && barredHostOf(task, state);
    if (!host) return [];
    const detail = `Work from ${host} has joined yours, and its check had to wait for the person. Change nothing, and reply again.`;
    return [{ name: 'code from a host', passed: false, detail }];
  },
};

function isForRoleHere(entry: Entry, { project }: ProjectState): boolean {
  return rolesOf(entry, project).some(({ host }) => !host);
}

/** The tasks of a ticket's change, or outside a change those of its thread. */
function tasksBeside(entry: Entry, { board }: ProjectState): Entry[] {
  const request = changeOf(entry);
  return request ? tasksWithin(request) : threadOf(board, entry).filter((it) => it.kind === 'task' && !changeOf(it));
}

/** With those of the unmerged changes that it is stacked on, first. */
function tasksOnBranch(entry: Entry, state: ProjectState): Entry[] {
  const record = recordOf(state.history, entry);
  const asked = changeOf(entry)?.ticket.fields.after;
  const below = state.board.get(record ? (changeBelow(record, state)?.change ?? '') : String(asked));
  const isUnder = below && !recordOf(state.history, below)?.merged && below.id !== changeOf(entry)?.id;
  return [...(isUnder ? tasksOnBranch(below, state) : []), ...tasksBeside(entry, state)];
}
