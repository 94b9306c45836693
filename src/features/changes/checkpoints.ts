import type { Entry } from '../../board/entry.ts';
import { checkpoint } from '../../git/checkpoint.ts';
import { GitError } from '../../git/run.ts';
import type { JournalEvent } from '../../journal/event.ts';
import { currentTasks } from '../../routing/current-tasks.ts';
import type { ProjectState, RoleView, TeamState } from '../../routing/plan-input.ts';
import { messageOf } from '../../support/errors.ts';
import type { LiveTeam } from '../../team/live-team.ts';
import { taskBehind } from './attribution.ts';
import { GitHistory, NO_TASK } from './history.ts';
import { repositoryOf } from './project.ts';
import { findStrays, flagStrays } from './unowned-edits.ts';

// With `isolation: shared`, a task's change is what happens in the checkout while its role is on it.

export class Checkpoints {
  readonly #team: LiveTeam;
  /** The task for which each role's opening checkpoint has been tried. Outside a repository, once is enough. */
  readonly #tried = new Map<string, string>();

  constructor(team: LiveTeam) {
    this.#team = team;
  }

  /** Takes a checkpoint as a role turns to a task. Where none can be had, the ticket goes out all the same. */
  async before(role: string, entry: Entry): Promise<boolean> {
    const state = this.#team.store.getState();
    if (this.#isInCheckout(role, state)) {
      await this.#tryTurnTo(role, taskBehind(entry, role, state)?.id ?? untasked(state));
    }
    return true;
  }

  /** Takes a checkpoint when a role leaves its task, or takes up work for which nothing is delivered. */
  followRoles(state: TeamState): void {
    const team = this.#team;
    const { working } = state.history.of(GitHistory);
    const tasksInHand = currentTasks(state);
    for (const role of new Set([...working.keys(), ...state.roles.map(({ id }) => id)])) {
      const view = state.roles.find(({ id }) => id === role);
      if (view?.delivering) continue;
      const taskInHand = tasksInHand.get(role);
      const wanted =
        view && this.#isInCheckout(role, state)
          ? occupation(view, taskInHand?.continues ?? taskInHand?.id, state)
          : undefined;
      if (wanted === working.get(role)) {
        this.#tried.delete(role);
      } else if (working.has(role)) {
        team.inBackground(`checkpoint for ${role}`, () => turnTo(team, role, wanted));
      } else if (wanted !== this.#tried.get(role)) {
        void this.#tryTurnTo(role, wanted);
      }
    }
  }

  #isInCheckout(role: string, { project, history }: TeamState): boolean {
    return project.config.isolation === 'shared' && !history.roles.placements.get(role)?.worktree;
  }

  async #tryTurnTo(role: string, ticket: string | undefined): Promise<void> {
    if (ticket !== undefined) this.#tried.set(role, ticket);
    await turnTo(this.#team, role, ticket).catch((error) => {
      // Having no repository is no fault.
      if (!(error instanceof GitError)) return;
      const text = `No checkpoint could be made, so tasks may have no diff and no undo. ${messageOf(error)}`;
      this.#team.tell({ key: `checkpoint:${messageOf(error).slice(0, 60)}`, text, role });
    });
  }
}

/** Ends every role's work in the checkout, as what the person edits while the team is down belongs to no task. */
export async function lastCheckpoint(state: ProjectState): Promise<JournalEvent[]> {
  const { working } = state.history.of(GitHistory);
  if (working.size === 0) return [];
  const repository = await repositoryOf(state.project);
  const commit = await checkpoint(repository, 'After the team stopped');
  const events: JournalEvent[] = [];
  for (const role of working.keys()) {
    const strays = await findStrays(state, repository, role, commit).catch(() => null);
    if (strays && !state.history.notices.told.has(strays.notice.key)) events.push({ type: 'notice', ...strays.notice });
    events.push({ type: 'checkpoint', role, commit });
  }
  return events;
}

/** The task to which this role's edits in the checkout are attributed. */
function occupation(
  { id, state: shown }: RoleView,
  taskInHand: string | undefined,
  state: TeamState,
): string | undefined {
  if (shown === 'working' || shown === 'asking')
    return state.history.of(GitHistory).working.get(id) ?? taskInHand ?? untasked(state);
  // The person may well have paused it in order to edit.
  if (shown === 'idle' && state.history.roles.paused.has(id)) return undefined;
  return state.board.get(taskInHand ?? '')?.thread === state.history.of(GitHistory).suspended ? undefined : taskInHand;
}

/** Work with no task has no diff or undo, and is followed only for the sake of `owns`. */
function untasked({ project }: TeamState): string | undefined {
  return project.roles.some(({ owns }) => owns) ? NO_TASK : undefined;
}

function turnTo(team: LiveTeam, role: string, ticket: string | undefined): Promise<void> {
  return team.withGitLock(async () => {
    const { project, history } = team.store.getState();
    const previous = history.of(GitHistory).working.get(role);
    if (previous === ticket) return;
    const repository = await repositoryOf(project);
    const message = ticket === undefined ? `After ${previous || role}` : `Before ${ticket || role}`;
    const commit = await checkpoint(repository, message);
    // A checkpoint that is gone must not keep this one out of the journal.
    if (previous !== undefined) await flagStrays(team, repository, role, commit).catch(() => {});
    team.record({ type: 'checkpoint', role, ...(ticket === NO_TASK ? { untasked: true } : { ticket }), commit });
  });
}
