import type { CommandSummary } from '../api/contract.ts';
import { usageOf } from './syntax.ts';
import { COMMANDS } from './table.ts';

let summaries: CommandSummary[] | undefined;

/** The commands that a person can run. Worked out once, as every attach waits for them. */
export function commandSummaries(): CommandSummary[] {
  summaries ??= COMMANDS.filter(({ hidden }) => !hidden).map((command) => ({
    name: command.name,
    summary: command.summary,
    ...usageOf(command),
  }));
  return summaries;
}
