import { isRefused } from '../../agents/profile.ts';
import { isCalledOff } from '../../board/entry.ts';
import { ticketsSeenFrom } from '../../config/schema/git.ts';
import { currentTasks } from '../../routing/current-tasks.ts';
import { goOnPrompt, nudgePrompt, stopPrompt } from '../../routing/prompt.ts';
import { logFault } from '../../support/log.ts';
import { plural } from '../../support/text.ts';
import { occupy, send } from '../../team/delivery.ts';
import type { Duty, LiveTeam } from '../../team/live-team.ts';
import type { RoleRunner } from '../../team/role-runner.ts';
import { nextReminder, type Reminder, waitsForCommand } from './next-reminder.ts';

/** Carries out what the watchdog decides. A ticket that can be delivered goes first. */
export const remindRoles: Duty = (team, state) => {
  const tasksInHand = currentTasks(state);
  for (const role of state.roles) {
    const reminder = nextReminder(role, tasksInHand.get(role.id), state);
    const runner = team.runners.get(role.id);
    if (!reminder || !runner) continue;
    if (reminder.at > state.now) team.wake(reminder.at);
    else if (!team.plan(state).deliveries.has(role.id)) remind(team, runner, reminder).catch(logFault);
  }
};

async function remind(team: LiveTeam, runner: RoleRunner, { kind, entry }: Reminder): Promise<void> {
  const role = runner.role.id;
  const folder = ticketsSeenFrom(team.store.getState().project, runner.role);
  if (entry && kind === 'give-up') {
    const reminders = plural(team.store.getState().history.deliveries.nudgesFor(entry.id), 'reminder');
    const text = `${role} has not answered ${entry.ticket.seq} after ${reminders}. Its queue moves on.`;
    team.record({ type: 'unanswered', role, ticket: entry.id });
    return team.tell({ key: `unanswered:${entry.id}:${Date.now()}`, text, role, ticket: entry.id });
  }
  // A limit that shows as a dialog takes no prompt. A restart gets past it without answering it.
  if (kind === 'retry' && runner.profile.screen.seesBox && !runner.agent.state.hasBox) {
    return runner.profile.findConversation ? team.restart(role, { fresh: false }) : undefined;
  }
  const { state } = runner.view;
  const nudged = kind === 'nudge' && entry;
  const calledOff = isCalledOff(entry) && entry;
  const retry = calledOff ? stopPrompt(calledOff) : goOnPrompt(entry, folder);
  await occupy(team, runner, () => {
    if (entry) runner.beginTurn([entry.id], !nudged && !calledOff && runner.view.personsTurnAt !== null);
    return send(team, runner, {
      tickets: [],
      prompt: nudged ? nudgePrompt(nudged, folder, waitsForCommand(runner.view, nudged, team.store.getState())) : retry,
      despite: kind === 'retry' && isRefused(state) ? state : undefined,
      receipt: nudged ? { type: 'nudged', ticket: nudged.id } : { type: 'continued' },
    });
  });
}
