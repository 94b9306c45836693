import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFileSync } from 'atomically';
import * as z from 'zod';
import { INITIAL_LAYOUT, isShell, type Layout, PRESETS } from '../api/layout.ts';
import { hasCode } from '../support/errors.ts';
import { logFault } from '../support/log.ts';
import type { Colours } from '../terminal/queries.ts';
import type { Split } from '../terminal/splits.ts';
import type { Workspace } from '../tickets/workspace.ts';

/** What of the screen outlasts a restart. */
export interface SavedLayout {
  layout: Layout;
  /** The folder in which each shell starts, by id. */
  shells: Record<string, string>;
  colours: Partial<Colours>;
}

const split: z.ZodType<Split> = z.object({
  axis: z.enum(['x', 'y']),
  parts: z.array(z.object({ weight: z.number().positive(), split: z.lazy(() => split.nullable()) })).min(1),
});

export const layoutSchema: z.ZodType<Layout> = z.object({
  preset: z.enum(PRESETS),
  order: z.array(z.string()).transform((ids) => [...new Set(ids)]),
  shape: split.nullable(),
  treeWidth: z.int().positive().nullable(),
});

/** These are typed into panes as answers, so they may be nothing but colours. */
const colour = z.string().regex(/^rgb:[\da-f]{1,4}\/[\da-f]{1,4}\/[\da-f]{1,4}$/i);
export const coloursSchema: z.ZodType<Partial<Colours>> = z
  .object({ foreground: colour, background: colour })
  .partial();

const savedLayout = z.object({
  layout: layoutSchema,
  shells: z.record(z.string().refine(isShell), z.string()),
  colours: coloursSchema,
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

export function saveLayout(workspace: Workspace, desk: SavedLayout): void {
  try {
    writeFileSync(fileIn(workspace), JSON.stringify(desk), { fsync: false });
  } catch (error) {
    logFault(error);
  }
}

function fileIn(workspace: Workspace): string {
  return join(workspace.logs, 'layout.json');
}
