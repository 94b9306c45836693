import { EXTERNAL } from '../config/schema/external.ts';
import { removeSlot, type Split, slotCount } from '../terminal/splits.ts';

export const PRESETS = ['tiled', 'main', 'columns', 'rows'] as const;
export type Preset = (typeof PRESETS)[number];

/** How the panes are arranged. The server keeps it, and each client fits it to its own terminal. */
export interface Layout {
  preset: Preset;
  /** Every pane's id, in the order in which they fill the slots. */
  order: string[];
  /** Null until the person splits or resizes. The preset then gives a shape to suit each terminal. */
  shape: Split | null;
  /** Null for a width that suits the terminal. */
  treeWidth: number | null;
}

export const INITIAL_LAYOUT: Layout = { preset: 'tiled', order: [], shape: null, treeWidth: null };

/** No role's id begins with this. */
export const SHELL_PREFIX = ':shell';

export function isShell(id: string): boolean {
  return id.startsWith(SHELL_PREFIX);
}

/** A role that works in an editor has nothing to show, so it gets a tab and no tile, unless every role is such. */
export function tiledRoles(roles: { id: string; agent: string }[]): string[] {
  const here = roles.filter(({ agent }) => agent !== EXTERNAL);
  return (here.length > 0 ? here : roles).map(({ id }) => id);
}

/** The layout with exactly these panes in it. Roles and shells come and go, and a saved layout may be old. */
export function withPanes(layout: Layout, ids: string[]): Layout {
  const kept = layout.order.filter((id) => !ids.includes(id)).reduce(without, layout);
  const added = ids.filter((id) => !kept.order.includes(id));
  return added.length === 0 ? kept : { ...kept, order: [...kept.order, ...added], shape: null };
}

function without(layout: Layout, id: string): Layout {
  const { order, shape } = layout;
  // With fewer slots than panes, which pane is in which slot varies, so no slot belongs to one pane.
  const ownsSlot = shape && order.length > 1 && slotCount(shape) === order.length;
  return {
    ...layout,
    order: order.filter((other) => other !== id),
    shape: ownsSlot ? removeSlot(shape, order.indexOf(id)) : null,
  };
}
