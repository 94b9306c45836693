import { labelOf } from '../actions/keymap.ts';
import { attempt, openDialog, type Ui } from '../ui.ts';
import type { PaletteEntry } from './entries.ts';
import { palette } from './palette.tsx';
import { runCommand } from './run.ts';

/** The palette has every row of the command table, and what the keys do besides. */
export function openPalette(ui: Ui): void {
  // A command is a process with a connection of its own, which the server would not know for read-only.
  const commands = (ui.readOnly ? [] : ui.store.getState().commands).map((command): PaletteEntry => {
    const { name, summary, usage, needsMore } = command;
    const run = (args: string[]): void => attempt(ui, () => runCommand(ui, [name, ...args]));
    return { name, summary, usage, run, runs: needsMore ? 'with arguments' : 'when named' };
  });
  const actions = ui.keymap.bindings
    .filter(({ id, label }) => id !== 'palette' && !label && !commands.some(({ name }) => name === id))
    .map(
      (binding): PaletteEntry => ({
        name: binding.id,
        summary: binding.summary,
        usage: binding.keys.length > 0 ? `(${ui.prefix} ${labelOf(binding)})` : '',
        runs: 'when chosen',
        run: () => binding.run(ui, binding.keys[0] ?? ''),
      }),
    );
  const roles = ui.store.getState().snapshot.status.roles.map(({ id }) => id);
  openDialog(ui, palette([...actions, ...commands], roles));
}
