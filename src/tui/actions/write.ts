import type { TicketSummary } from '../../api/tickets.ts';
import { messageOf } from '../../support/errors.ts';
import { VERDICTS } from '../../tickets/ticket.ts';
import { type Field, form } from '../dialogs/form.tsx';
import { openDialog, openUnseen, type Ui } from '../ui.ts';

export function newTicket(ui: Ui, body = ''): void {
  const { snapshot, lastPane } = ui.store.getState();
  const roles = snapshot.status.roles.map(({ id }) => id);
  const fields: Field[] = [
    { name: 'role', label: 'To', value: roles.includes(lastPane) ? lastPane : (roles[0] ?? ''), choices: roles },
    { name: 'title', label: 'Title', value: '' },
    { name: 'body', label: 'Text', value: body, multiline: true },
  ];
  ask(ui, 'New ticket', fields, 'send', {});
}

export function answerTicket(ui: Ui, { id, kind, seq, from }: TicketSummary): void {
  const verdict: Field = { name: 'verdict', label: 'Verdict', value: 'pass', choices: [...VERDICTS] };
  const body: Field = { name: 'body', label: 'Answer', value: '', multiline: true };
  ask(ui, `Answer ${seq} from ${from}`, kind === 'task' ? [verdict, body] : [body], 'reply', { ticket: id });
}

/** Shows a form for a command that writes a ticket. If that fails, the form comes back with all that was typed. */
function ask(
  ui: Ui,
  title: string,
  fields: Field[],
  command: string,
  fixed: Record<string, string>,
  error?: string,
): void {
  const submit = (filled: Field[]): void => {
    const values = Object.fromEntries(filled.map(({ name, value }) => [name, value]));
    ui.command<{ id: string }>(command, { ...fixed, ...values }).then(
      ({ id }) => ui.say(`Wrote ${id}.`),
      (failure) => ask(ui, title, filled, command, fixed, messageOf(failure)),
    );
  };
  (error ? openUnseen : openDialog)(ui, form({ title, fields, submit, error }));
}
