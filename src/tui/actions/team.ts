import type { RoleStatus } from '../../api/status.ts';
import { confirm } from '../dialogs/confirm.tsx';
import { picker } from '../dialogs/picker.tsx';
import { inboxDialog } from '../inbox/inbox.tsx';
import { goToProject } from '../inbox/projects.ts';
import { reviewNext } from '../review/open.ts';
import { attempt, currentRole, openDialog, type Ui } from '../ui.ts';
import { goToAttention } from './attention.ts';
import type { Binding } from './binding.ts';
import { startChange } from './changes.ts';
import { reassignRole } from './reassign.ts';
import { newTicket, tellRole } from './write.ts';

export const TEAM_BINDINGS: Binding[] = [
  { id: 'new-change', keys: ['c'], summary: 'start a change', hint: 'change', run: startChange },
  { id: 'new-ticket', keys: ['n'], summary: 'write a new ticket', hint: 'new', run: (ui) => newTicket(ui) },
  {
    id: 'pause',
    keys: ['p'],
    summary: 'pause or resume this role',
    hint: 'pause',
    run: onRole((ui, { id, paused }) => setPaused(ui, !paused, id)),
  },
  {
    id: 'pause-all',
    keys: ['P'],
    summary: 'pause or resume every role',
    run: (ui) => setPaused(ui, !ui.store.getState().snapshot.status.roles.every(({ paused }) => paused)),
  },
  {
    id: 'reassign',
    keys: ['r'],
    summary: "reassign this role's tasks, or switch its agent",
    hint: 'reassign',
    run: onRole(reassignRole),
  },
  { id: 'attention', keys: ['a'], summary: 'go to whatever needs you', run: goToAttention },
  {
    id: 'show-inbox',
    keys: ['A'],
    summary: 'list all that needs you',
    hint: 'inbox',
    run: (ui) => openDialog(ui, inboxDialog(ui)),
  },
  { id: 'review', keys: ['v'], summary: 'review the next change or approval', run: reviewNext },
  {
    id: 'other-project',
    keys: ['g'],
    summary: 'go to another project, the one that needs you first',
    run: goToProject,
  },
  { id: 'tell', keys: ['m'], summary: 'tell this role something, even while it works', run: onRole(tellRole) },
  { id: 'interrupt', keys: ['i'], summary: "interrupt this role's turn", run: onRole(interruptRole) },
  { id: 'restart', keys: ['R'], summary: "restart this role's agent", run: onRole(restartRole) },
  {
    id: 'stop-team',
    keys: ['Q'],
    summary: 'stop the team',
    run: (ui) =>
      openDialog(
        ui,
        confirm('Stop the team?', 'Every agent ends. The tickets are kept.', () => ui.stopTeam()),
      ),
  },
];

function onRole(action: (ui: Ui, role: RoleStatus) => void): Binding['run'] {
  return (ui) => {
    const role = currentRole(ui.store.getState());
    if (role) action(ui, role);
    else ui.say('This pane is a shell. Focus a role first.', 'error');
  };
}

function setPaused(ui: Ui, paused: boolean, role?: string): void {
  attempt(ui, async () => {
    await ui.command(paused ? 'pause' : 'resume', { role });
    return `${paused ? 'Paused' : 'Resumed'} ${role ?? 'every role'}.`;
  });
}

function interruptRole(ui: Ui, { id: role }: RoleStatus): void {
  attempt(ui, async () => {
    const { interrupted } = await ui.command<{ interrupted: boolean }>('interrupt', { role });
    return interrupted ? `Interrupted ${role}.` : `${role} is not working.`;
  });
}

function restartRole(ui: Ui, { id: role }: RoleStatus): void {
  const restart = (fresh: boolean) => (): void =>
    attempt(ui, () => ui.command('restart', { role, fresh }).then(() => `Restarted ${role}.`));
  const choices = [
    { label: 'Resume', detail: 'in its old conversation', choose: restart(false) },
    { label: 'Fresh', detail: 'in a new conversation', choose: restart(true) },
  ];
  openDialog(ui, picker(`Restart ${role}?`, choices));
}
