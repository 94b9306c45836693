import { profileFor } from '../agents/registry.ts';
import { isUnfinished } from '../board/entry.ts';
import { type Role, requireRole } from '../config/project.ts';
import type { AgentChoice } from '../journal/events/roles.ts';
import { UserError } from '../support/errors.ts';
import { handover, withoutRepairs } from './handover.ts';
import type { LiveTeam } from './live-team.ts';
import { writeNote } from './notes.ts';
import type { RoleRunner } from './role-runner.ts';

/** Gives a role to another agent or model, with a handover for each task that it had begun. */
export async function switchRole(team: LiveTeam, runner: RoleRunner, to: AgentChoice, cause: string): Promise<void> {
  await requireStartable(team, runner.role, to.agent);
  const state = team.refresh();
  const { project, board } = state;
  const { id: role, agent, model } = requireRole(project, runner.role.id);
  // A task that awaits its check needs no work. If it fails, its repair does.
  const begun = [...board.values()].filter((task) => task.holder === role && isUnfinished(task) && !task.pending);
  const notes = await Promise.all(
    withoutRepairs(begun).map(async (about) => ({
      about,
      title: `You take over ${about.ticket.seq}`,
      body: `You are ${role} from here on, because ${cause}.\n\n${await handover(state, about, team.features)}`,
    })),
  );
  // Nothing is awaited from here to the restart, or the agent that is leaving could be given a note.
  for (const note of notes) writeNote(project, { to: role, ...note });
  team.record({ type: 'switched', role, ...to, configured: { agent, model } });
  await team.restart(role, { fresh: to.agent !== runner.role.agent });
}

/** An agent at work is not ended for one that cannot start. */
async function requireStartable(team: LiveTeam, role: Role, agent: string): Promise<void> {
  const { command, install, refusedLevels } = profileFor(agent, team.store.getState().project.config.agents);
  if (refusedLevels.includes(role.permissions))
    throw new UserError(
      `${agent} has no way to keep to "permissions: ${role.permissions}", so ${role.id} stays as it is.`,
    );
  if (await team.machineOf(role.host).programs.isInstalled({ ...role, agent })) return;
  const advice = install ? ` Install it with: ${install}` : '';
  throw new UserError(
    `The program "${command[0]}" was not found${role.host ? ` on ${role.host}` : ''}, so ${role.id} stays as it is.${advice}`,
  );
}
