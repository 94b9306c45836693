import type { TicketSummary } from '../../api/tickets.ts';
import type { MergeReport, TicketDiff, UndoReport } from '../../features/changes/index.ts';
import { fileLines } from '../../git/file-lines.ts';
import { oneLine, plural } from '../../support/text.ts';
import { openWhenReady } from '../dialogs/opening.tsx';
import { pager } from '../dialogs/pager.tsx';
import { renderDiff } from '../diff.ts';
import { style, wrap } from '../styled-text.ts';
import { attempt, type Ui } from '../ui.ts';

const DIFF_WIDTH = 140;

/** What the tree's keys do to the selected ticket. */
export const GIT_TREE_KEYS: {
  keys: string[];
  summary: string;
  run(ui: Ui, ticket: TicketSummary, key: string): void;
}[] = [
  {
    keys: ['d', 'D'],
    summary: "show the task's diff, or its thread's",
    run: (ui, ticket, key) => showDiff(ui, ticket, key === 'D'),
  },
  {
    keys: ['u', 'U'],
    summary: 'undo the task, or take its undo back',
    run: (ui, ticket, key) => offerUndo(ui, ticket, { thread: false, redo: key === 'U' }),
  },
  { keys: ['M'], summary: "merge the thread's branch", run: offerMerge },
];

function showDiff(ui: Ui, ticket: TicketSummary, thread: boolean): void {
  openWhenReady(ui, 'Reading the diff…', async () => {
    const diff = await ui.command<TicketDiff>('diff', { ticket: ticket.id, thread });
    if (diff.files.length === 0) return `${nameOf(ticket, thread)} has no changes.`;
    const actions = [{ key: 'u', label: 'undo', run: () => offerUndo(ui, ticket, { thread, redo: false }) }];
    const title = `${nameOf(ticket, thread)}: ${ticket.title}`;
    return pager({ title, render: (width) => renderDiff(diff, width), actions, width: DIFF_WIDTH });
  });
}

function offerUndo(ui: Ui, ticket: TicketSummary, options: { thread: boolean; redo: boolean }): void {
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
    return pager({ title: `${verb} ${nameOf(ticket, options.thread)}?`, render, actions });
  });
}

export function offerMerge(ui: Ui, ticket: TicketSummary): void {
  const agree = (): void =>
    attempt(ui, async () => {
      const { files, into } = await ui.command<MergeReport>('merge', { ticket: ticket.id });
      return `Merged ${plural(files.length, 'file')} into ${into}.`;
    });
  openWhenReady(ui, 'Reading the diff…', async () => {
    const diff = await ui.command<TicketDiff>('diff', { ticket: ticket.id, thread: true });
    const title = `Merge ${nameOf(ticket, true)} into your branch?`;
    const actions = [{ key: 'y', label: 'merge', run: agree }];
    return pager({ title, render: (width) => renderDiff(diff, width), actions, width: DIFF_WIDTH });
  });
}

function nameOf({ seq }: TicketSummary, thread: boolean): string {
  return thread ? `${seq}'s thread` : seq;
}
