import type { Change } from '../../features/changes/index.ts';
import { commandForm } from '../dialogs/command-form.ts';
import { confirm } from '../dialogs/confirm.tsx';
import { attempt, openDialog, type Ui } from '../ui.ts';

export function startChange(ui: Ui): void {
  const fields = [{ name: 'text', label: 'What', value: '', multiline: true }];
  const start = async ({ text }: Record<string, string>): Promise<string> => {
    const { seq, title, notes } = await ui.command<Change & { notes: string[] }>('do', { text });
    return [`Started ${seq}: ${title}.`, ...notes].join(' ');
  };
  openDialog(ui, commandForm(ui, { title: 'Start a change', fields }, start));
}

export function reviseChange(ui: Ui, { id, seq, title }: Change): void {
  const fields = [{ name: 'text', label: 'Alter', value: '', multiline: true }];
  const revise = async ({ text }: Record<string, string>): Promise<string> => {
    await ui.command('revise', { change: id, text });
    return `Sent ${seq} back.`;
  };
  openDialog(ui, commandForm(ui, { title: `Revise ${seq} ${title}`, fields }, revise));
}

/** Of a change or of any task. */
export function offerCancel(ui: Ui, { id, seq, title }: Pick<Change, 'id' | 'seq' | 'title'>): void {
  const cancel = (): void => attempt(ui, () => ui.command('cancel', { ticket: id }).then(() => `Cancelled ${seq}.`));
  const detail = 'All below it is called off, and a role at work on it is stopped. Its files and branch are kept.';
  openDialog(ui, confirm(`Cancel ${seq} ${title}?`, detail, cancel));
}
