import { setTimeout as sleep } from 'node:timers/promises';
import { CheckoutBusy } from '../../git/repository.ts';
import type { LiveTeam } from '../../team/live-team.ts';

const RETRY_MS = 300;

/** Lets a run wait while the person uses git, as with a commit message open in an editor, for up to `limits.stall`. */
export class GitWait {
  /** When the first refusal came. */
  #since: number | null = null;

  /** Does the work. If the checkout is busy it ends quietly, and the next round tries again. */
  async attempt(team: LiveTeam, work: () => Promise<void>): Promise<void> {
    try {
      await work();
      this.end(team);
    } catch (error) {
      const waited = Date.now() - (this.#since ?? Date.now());
      if (!(error instanceof CheckoutBusy) || waited > team.store.getState().project.config.limits.stall) throw error;
      // The first refusal is not reported: the branch may only have moved.
      if (this.#since !== null) team.tell({ key: `git:${this.#since}`, text: `The run is waiting. ${error.message}` });
      this.#since ??= Date.now();
      await sleep(RETRY_MS);
      team.wake();
    }
  }

  end(team: LiveTeam): void {
    const key = `git:${this.#since}`;
    if (team.store.getState().history.notices.open.has(key)) team.record({ type: 'dismissed', key });
    this.#since = null;
  }
}
