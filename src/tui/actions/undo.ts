import type { TicketSummary } from '../../api/tickets.ts';
import type { UndoReport } from '../../features/changes/index.ts';
import { fileLines } from '../../git/file-lines.ts';
import { oneLine, plural } from '../../support/text.ts';
import { openWhenReady } from '../dialogs/opening.tsx';
import { pager } from '../dialogs/pager.tsx';
import { style, wrap } from '../styled-text.ts';
import { attempt, type Ui } from '../ui.ts';

export function offerUndo(
  ui: Ui,
  ticket: Pick<TicketSummary, 'id' | 'seq'>,
  options: { thread: boolean; redo: boolean },
): void {
  const input = { ticket: ticket.id, ...options };
  const verb = options.redo ? 'Redo' : 'Undo';
  const agree = (): void =>
    attempt(ui, async () => {
      const { files } = await ui.command<UndoReport>('undo', { ...input, yes: true });
      return `${verb}ne: ${plural(files.length, 'file')} changed.${options.redo ? '' : ' U takes that back.'}`;
    });
  openWhenReady(ui, 'Finding what would change…', async () => {
    const { files, branch, notes } = await ui.command<UndoReport>('undo', { ...input, dryRun: true });
    const text = [
      `This changes ${plural(files.length, 'file')} ${branch ? `on ${branch}` : 'in your checkout'}.`,
      ...notes.map((note) => style.yellow(oneLine(note))),
      '',
      ...fileLines(files),
    ];
    const render = (width: number): string[] => text.flatMap((line) => wrap(line, width, { keepIndent: true }));
    const actions = [{ key: 'y', label: verb.toLowerCase(), run: agree }];
    return pager({ title: `${verb} ${ticket.seq}${options.thread ? "'s thread" : ''}?`, render, actions });
  });
}
