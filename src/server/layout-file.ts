import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFileSync } from 'atomically';
import * as z from 'zod';
import type { SavedLayout } from '../api/host.ts';
import { INITIAL_LAYOUT, isShell, type Layout, PRESETS } from '../api/layout.ts';
import { hasCode } from '../support/errors.ts';
import { logFault } from '../support/log.ts';
import type { Split } from '../terminal/splits.ts';
import type { Workspace } from '../tickets/workspace.ts';

const split: z.ZodType<Split> = z.object({
  axis: z.enum(['x', 'y']),
  parts: z.array(z.object({ weight: z.number().positive(), split: z.lazy(() => split.nullable()) })).min(1),
});

const layoutSchema: z.ZodType<Layout> = z.object({
  preset: z.enum(PRESETS),
  order: z.array(z.string()).transform((ids) => [...new Set(ids)]),
  shape: split.nullable(),
  treeWidth: z.int().positive().nullable(),
});

const savedLayout = z.object({
  layout: layoutSchema,
  shells: z.record(z.string().refine(isShell), z.string()),
  colours: z.object({ foreground: z.string(), background: z.string() }).partial(),
});

/** A layout is not worth a team that will not start, so a file that is damaged gives the first layout again. */
export function loadLayout(workspace: Workspace): SavedLayout {
  try {
    return savedLayout.parse(JSON.parse(readFileSync(fileIn(workspace), 'utf8')));
  } catch (error) {
    if (!hasCode(error, 'ENOENT')) logFault(error);
    return { layout: INITIAL_LAYOUT, shells: {}, colours: {} };
  }
}

export function saveLayout(workspace: Workspace, saved: SavedLayout): void {
  try {
    writeFileSync(fileIn(workspace), JSON.stringify(saved), { fsync: false });
  } catch (error) {
    logFault(error);
  }
}

function fileIn(workspace: Workspace): string {
  return join(workspace.logs, 'layout.json');
}
