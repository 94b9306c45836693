import { relative } from 'node:path';
import * as z from 'zod';
import { type NearMissSummary, summarizeMiss } from '../../api/tickets.ts';
import { circlesIn } from '../../board/dependencies.ts';
import { isUnfinished } from '../../board/entry.ts';
import { nearMissesOf } from '../../board/near-misses.ts';
import type { Records } from '../../board/records.ts';
import { plural } from '../../support/text.ts';
import { defineCommand } from '../../team/command.ts';
import { fixable, rename } from '../../tickets/fix.ts';
import { dirOption, sourceOf } from './source.ts';

interface Finding extends NearMissSummary {
  /** An `error` is a file that cannot be routed. A `fixed` one has been renamed to `likely`. */
  level: 'error' | 'warning' | 'fixed';
  /** Whether `--fix` would rename it. */
  fixable: boolean;
}

export const lint = defineCommand({
  name: 'lint',
  summary: 'Find the files that look meant as tickets and cannot be routed',
  where: 'anywhere',
  readOnly: true,
  input: z.object({
    fix: z.boolean().optional().describe('rename those that have one right name'),
    dir: dirOption,
  }),
  run({ fix, dir }, { cwd }): Finding[] {
    const { root, records } = sourceOf(dir, cwd);
    const before = records();
    const renamed = fix ? fixable(nearMissesOf(before), before.listing).filter(rename) : [];
    const fixed = renamed.map((miss): Finding => ({ level: 'fixed', ...summarizeMiss(miss, root), fixable: false }));
    return [...fixed, ...findingsIn(fixed.length > 0 ? records() : before, root)];
  },
  failed: (findings) => findings.some(({ level }) => level === 'error'),
  print(findings) {
    const count = (wanted: string): number => findings.filter(({ level }) => level === wanted).length;
    const mendable = findings.filter((finding) => finding.fixable).length;
    const total =
      count('error') > 0 ? `${plural(count('error'), 'file')} cannot be routed.` : 'Every ticket can be routed.';
    return [
      ...findings.map(toText),
      `${total}${mendable > 0 ? ` \`agentteam lint --fix\` renames ${mendable}.` : ''}`,
    ].join('\n');
  },
});

function findingsIn(records: Records, root: string): Finding[] {
  const misses = nearMissesOf(records);
  const mendable = new Set(fixable(misses, records.listing));
  const warnings = [...records.board.values()].flatMap((entry) => {
    const circle = circlesIn(records.board).has(entry) ? ['it is in a cycle of tasks that wait for each other'] : [];
    // What a finished task could not be linked to no longer matters.
    const causes = [...entry.ticket.warnings, ...(isUnfinished(entry) ? entry.warnings : []), ...circle];
    return causes.map(
      (cause): Finding => ({
        level: 'warning',
        file: relative(root, entry.ticket.path),
        cause,
        likely: null,
        fixable: false,
      }),
    );
  });
  const level = (archived: boolean): Finding['level'] => (archived ? 'warning' : 'error');
  return [
    ...warnings,
    ...misses.map((miss) => ({
      level: level(miss.archived),
      ...summarizeMiss(miss, root),
      fixable: mendable.has(miss),
    })),
  ];
}

function toText({ level, file, cause, likely }: Finding): string {
  // A line break in a name could pass for a line of ours.
  const line = (text: string): string => text.replaceAll('\n', '␊');
  if (level === 'fixed') return line(`renamed  ${file} to ${likely}`);
  return `${level.padEnd(8)} ${line(`${file}: ${cause}`)}${likely ? `\n         likely name: ${line(likely)}` : ''}`;
}
