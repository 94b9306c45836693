import type { TicketDetail } from '../../api/tickets.ts';
import { VERDICTS } from '../../tickets/ticket.ts';
import { commandForm } from '../dialogs/command-form.ts';
import type { Field } from '../dialogs/form.tsx';
import { renderMarkdown } from '../markdown.ts';
import { attempt, openDialog, type Ui } from '../ui.ts';

const INTERRUPTING = 'now, interrupting its turn';
const UNINTERRUPTED = 'as soon as it can hear';
const TELL_FIELDS: Field[] = [
  { name: 'text', label: 'Text', value: '', multiline: true },
  { name: 'when', label: 'When', value: UNINTERRUPTED, choices: [UNINTERRUPTED, INTERRUPTING] },
];

export function newTicket(ui: Ui, body = ''): void {
  const { snapshot, lastPane } = ui.store.getState();
  const roles = snapshot.status.roles.map(({ id }) => id);
  const fields: Field[] = [
    { name: 'role', label: 'To', value: roles.includes(lastPane) ? lastPane : (roles[0] ?? ''), choices: roles },
    { name: 'title', label: 'Title', value: '' },
    { name: 'body', label: 'Text', value: body, multiline: true },
  ];
  openDialog(
    ui,
    commandForm(ui, { title: 'New ticket', fields }, (values) => write(ui, 'send', values)),
  );
}

/** The form for an answer, below the text that it answers. It opens at once, so that no typing is lost. */
export function answerTicket(ui: Ui, id: string): void {
  const { tickets, status } = ui.store.getState().snapshot;
  const ticket = tickets.findLast((it) => it.id === id);
  if (!ticket) {
    ui.say(`${id} is gone.`, 'error');
    return;
  }
  const item = status.inbox.find((it) => it.ticket === id);
  let question = item?.detail ?? '';
  const verdict: Field = { name: 'verdict', label: 'Verdict', value: 'pass', choices: [...VERDICTS] };
  const answer: Field = { name: 'body', label: 'Answer', value: '', multiline: true };
  const look = {
    title: `Answer ${ticket.seq} from ${item?.role ?? ticket.from}`,
    fields: ticket.kind === 'task' ? [verdict, answer] : [answer],
    context: (width: number) => renderMarkdown(question, width),
  };
  openDialog(
    ui,
    commandForm(ui, look, (values) => write(ui, 'reply', { ...values, ticket: id })),
  );
  attempt(ui, async () => {
    const show = (ticket: string): Promise<TicketDetail> => ui.command<TicketDetail>('show', { ticket });
    const shown = await show(id);
    // A relayed question ends with how to answer it from a shell, so the form shows the original while that exists.
    question = (shown.relays ? await show(shown.relays).catch(() => shown) : shown).body;
    // Only a dialog that is another object is drawn again.
    ui.store.setState(({ dialog }) => ({ dialog: dialog?.holdsDraft && !dialog.fullScreen ? { ...dialog } : dialog }));
    return undefined;
  });
}

export function tellRole(ui: Ui, { id: role }: { id: string }): void {
  const tell = async ({ text, when }: Record<string, string>): Promise<string> =>
    (await ui.command<{ next: string }>('tell', { role, text, now: when === INTERRUPTING })).next;
  openDialog(ui, commandForm(ui, { title: `Tell ${role}`, fields: TELL_FIELDS }, tell));
}

async function write(ui: Ui, command: string, input: Record<string, string>): Promise<string> {
  return `Wrote ${(await ui.command<{ id: string }>(command, input)).id}.`;
}
