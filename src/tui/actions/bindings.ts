import { COPY_KEYS } from '../copy/keys.ts';
import { type HelpSection, help } from '../dialogs/help.ts';
import { openPalette } from '../palette/open.ts';
import { TREE_KEYS } from '../tree/keys.ts';
import { openDialog } from '../ui.ts';
import type { Binding } from './binding.ts';
import { COPY_BINDINGS } from './copy.ts';
import { type Keymap, labelOf } from './keymap.ts';
import { LAYOUT_BINDINGS } from './layout.ts';
import { PANE_BINDINGS } from './panes.ts';
import { TEAM_BINDINGS } from './team.ts';

/** Every key after the prefix, as it is until a config says otherwise. */
export const BINDINGS: Binding[] = [
  {
    id: 'help',
    keys: ['?'],
    summary: 'show this help',
    hint: 'help',
    run: (ui) => openDialog(ui, help(helpSections(ui.keymap))),
  },
  { id: 'detach', keys: ['d'], summary: 'detach; the team works on', hint: 'detach', run: (ui) => ui.detach() },
  {
    id: 'palette',
    keys: [':'],
    summary: 'find and run a command',
    hint: 'command',
    run: openPalette,
  },
  ...TEAM_BINDINGS,
  ...PANE_BINDINGS,
  ...LAYOUT_BINDINGS,
  ...COPY_BINDINGS,
];

export function prefixHints({ bindings }: Keymap): string {
  return bindings.flatMap((it) => (it.hint && it.keys.length > 0 ? `${labelOf(it)} ${it.hint}` : [])).join('  ');
}

function helpSections({ prefix, bindings }: Keymap): HelpSection[] {
  const rows = (list: Pick<Binding, 'label' | 'keys' | 'summary'>[]): [string, string][] =>
    list.filter(({ keys }) => keys.length > 0).map((it) => [labelOf(it), it.summary]);
  return [
    { heading: `After ${prefix}`, rows: [...rows(bindings), [prefix, 'send the prefix itself']] },
    { heading: 'In the ticket tree', rows: rows(TREE_KEYS) },
    { heading: 'In the scrollback', rows: rows(COPY_KEYS) },
  ];
}
