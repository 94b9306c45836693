import { existsSync, realpathSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { formatCost, formatDuration, formatTokens } from '../../../support/amounts.ts';
import { oneLine, plural, truncate } from '../../../support/text.ts';
import { LIST_FILE } from '../list/file.ts';
import type { ItemSummary, Overview } from '../overview.ts';

const MAX_REASON = 300;

/** A backlog's path from the project's root. Behind a link it is the file itself that is marked and committed. */
export function listPath(root: string, cwd: string, file: string | undefined): string {
  const path = file === undefined ? resolve(root, LIST_FILE) : resolve(cwd, file);
  return relative(root, existsSync(path) ? realpathSync(path) : path);
}

export function brief(reason: string): string {
  return truncate(oneLine(reason), MAX_REASON);
}

/** An item's line, and below it what to know if it did not pass. */
export function itemLines(items: ItemSummary[]): string[] {
  const width = items.reduce((widest, { id }) => Math.max(widest, id.length), 0);
  const stateWidth = items.reduce((widest, { state }) => Math.max(widest, state.length), 0);
  return items.flatMap(({ id, title, state, reason, ref, url }) => {
    const notes = [
      state === 'published' && url,
      reason && brief(reason),
      state !== 'passed' && state !== 'published' && ref && `To get its changes: git cherry-pick -n ${ref}`,
    ];
    return [
      `${state.padEnd(stateWidth)}  ${id.padEnd(width)}  ${title}`,
      ...notes.filter(Boolean).map((note) => `${' '.repeat(stateWidth + width + 4)}${note}`),
    ];
  });
}

export function tally({ file, total, passed, published, failed, skipped }: Overview): string {
  const others = [
    published > 0 && `, ${published} published`,
    failed > 0 && `, ${failed} did not`,
    skipped > 0 && `, ${skipped} skipped`,
  ].filter(Boolean);
  return `${file}: ${passed} of ${plural(total, 'item')} pass${others.join('')}.`;
}

/** How the last run ended, and its bill. */
export function runLines({ run }: Overview): string[] {
  if (!run) return [];
  const bill = `Tokens: ${formatTokens(run.tokens)}. Cost: ${formatCost(run.cost)}.`;
  if (!run.ending) return [`A run is on. ${bill}`];
  const { cause, text } = run.ending;
  return [
    ...(cause === 'finished' ? [] : [`The run did not finish. ${text}`, '`agentteam run` goes on from here.']),
    `Time: ${formatDuration(run.ms)}. ${bill} \`agentteam report\` has the details.`,
  ];
}
