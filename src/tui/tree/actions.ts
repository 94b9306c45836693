import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import type { TicketSummary } from '../../api/tickets.ts';
import { UserError } from '../../support/errors.ts';
import { plural } from '../../support/text.ts';
import { isPerson, isSystem, rolesFor } from '../../tickets/address.ts';
import { answerTicket } from '../actions/write.ts';
import { confirm } from '../dialogs/confirm.tsx';
import { focusOn } from '../focus.ts';
import { isClearable, visit } from '../inbox/visit.ts';
import { attempt, openDialog, type Ui } from '../ui.ts';
import { setTree } from './moves.ts';
import type { TreeRow } from './rows.ts';
import { Work } from './work.ts';

/** Does what a row asks of the person, or else what its change or its thread does. */
export function answer(ui: Ui, { ticket, need, change }: TreeRow & { ticket: TicketSummary }): void {
  const { tickets, status } = ui.store.getState().snapshot;
  const work = new Work(tickets, status);
  const own = [ticket, ...tickets.filter(({ replyTo }) => replyTo === ticket.id)].findLast(({ to }) => isPerson(to));
  const asked = need ?? work.needs.get(own?.id ?? '') ?? work.needs.get(change ?? '');
  const inThread = status.inbox.find((it) => it.blocking && work.byId.get(it.ticket ?? '')?.thread === ticket.thread);
  if (asked && !isClearable(asked)) visit(ui, asked, { answerAtOnce: true });
  else if (own && !isSystem(own.from)) answerTicket(ui, own.id);
  else if (inThread) visit(ui, inThread, { answerAtOnce: true });
  else ui.say(`Nothing in ${ticket.seq}'s thread waits for your answer.`, 'error');
}

export function release(ui: Ui, { id, seq }: TicketSummary): void {
  attempt(ui, async () => {
    const { waiting } = await ui.command<Pick<TicketSummary, 'waiting'>>('release', { ticket: id });
    return `Released ${seq}.${waiting ? ` It still waits: ${waiting.detail}.` : ''}`;
  });
}

/** Goes to the role that has a ticket, or is to get it, or else to the one that wrote it. */
export function goToPane(ui: Ui, ticket: TicketSummary): void {
  const { seq, holder, to, from } = ticket;
  const { status } = ui.store.getState().snapshot;
  const roles = status.roles.map(({ id }) => id);
  const builders = status.changes.find(({ id }) => id === ticket.id)?.roles ?? [];
  const [role] = [...builders, holder, to, from].flatMap((address) => (address ? rolesFor(address, roles) : []));
  if (role) focusOn(ui, role);
  else ui.say(`${seq} belongs to no role of this team.`, 'error');
}

export function edit(ui: Ui, file: string): void {
  const editor = process.env.VISUAL || process.env.EDITOR || 'vi';
  const path = resolve(ui.store.getState().snapshot.status.project, file);
  attempt(ui, async () => {
    if (ui.readOnly) throw new UserError('This client is read-only.');
    await ui.suspend(async () => {
      // The editor is a command line, as it is for git. The path is an argument, so its name is never run.
      const [code] = await once(spawn('/bin/sh', ['-c', `${editor} "$@"`, editor, path], { stdio: 'inherit' }), 'exit');
      if (code !== 0) throw new UserError(code === 127 ? `${editor} was not found. Set $EDITOR.` : `${editor} failed.`);
    });
    return undefined;
  });
}

/** Archives a ticket's thread, or with none, every finished thread. */
export function archive(ui: Ui, ticket?: TicketSummary): void {
  const run = (): void =>
    attempt(ui, async () => {
      const { archived, folder } = await ui.command<{ archived: string[]; folder: string | null }>('archive', {
        ticket: ticket?.id,
      });
      return folder ? `Moved ${plural(archived.length, 'ticket')} to ${folder}.` : 'There is nothing to archive.';
    });
  if (ticket) run();
  else openDialog(ui, confirm('Archive every finished thread?', 'A shows the archive.', run));
}

/** Snapshots leave the archive out, so it is fetched when shown, and again whenever its size changes. */
export function toggleArchive(ui: Ui): void {
  const isShown = (): boolean => ui.store.getState().tree.archive !== null;
  const load = (): void =>
    attempt(ui, async () => {
      const tickets = await ui.command<TicketSummary[]>('archived', {});
      if (isShown()) setTree(ui, { archive: tickets });
      return tickets.length > 0 ? undefined : 'The archive is empty.';
    });
  setTree(ui, { archive: isShown() ? null : [] });
  if (!isShown()) return;
  const unsubscribe = ui.store.subscribe(({ snapshot }, before) => {
    if (!isShown()) unsubscribe();
    else if (snapshot.archived !== before.snapshot.archived) load();
  });
  load();
}
