import type { Preparation } from './live-team.ts';

/** Has a preparation say what it is doing, as the reason why its role's tickets wait. `doing` follows "waits while". */
export function slowPreparation(doing: string, prepare: Preparation): Preparation {
  return async (team, runner, entry) => {
    runner.preparing = doing;
    try {
      return await prepare(team, runner, entry);
    } finally {
      runner.preparing = null;
    }
  };
}
