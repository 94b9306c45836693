import { randomUUID } from 'node:crypto';
import { conversationQuery, prepareProgram, writeFiles } from '../agents/launch.ts';
import type { ConversationQuery } from '../agents/profile.ts';
import { paneEnvironment } from '../api/environment.ts';
import { instructionsFor } from '../config/instructions.ts';
import { requireRole } from '../config/project.ts';
import { EXTERNAL } from '../config/schema/external.ts';
import type { TeamState } from '../routing/plan-input.ts';
import { messageOf } from '../support/errors.ts';
import { logFault } from '../support/log.ts';
import type { LiveTeam } from '../team/live-team.ts';
import type { RoleRunner } from '../team/role-runner.ts';

/** Starts a role's agent, in its old conversation where it can be. Returns whether that was resumed. */
export async function launch(team: LiveTeam, runner: RoleRunner, signal: AbortSignal): Promise<boolean> {
  const { role, profile } = runner;
  if (role.agent === EXTERNAL) {
    signal.throwIfAborted();
    runner.pane.announce(`${role.id} has no pane. Its agent collects tickets with: agentteam mcp --role ${role.id}`);
    runner.started();
    return false;
  }
  const { project, history } = team.store.getState();
  const base = paneEnvironment(project);
  const queryFor = (id: string): ConversationQuery => conversationQuery(project, role, id, base);
  const last = history.roles.current.get(role.id);
  const saved = last?.agent === role.agent && (await profile.findConversation?.(queryFor(last.id)).catch(logFault));
  signal.throwIfAborted();

  const conversation = last && saved ? last.id : randomUUID();
  const { pid, mark } = runner.pane.start(
    writeFiles(prepareProgram(project, profile, queryFor(conversation), saved || null)),
  );
  const { id, agent, model, folder } = role;
  const resumed = Boolean(saved);
  team.record({ type: 'launched', role: id, agent, model, pid, mark, conversation, resumed, folder });
  runner.started();
  return resumed;
}

/** All that a role's agent takes in only as it starts, as text to compare. A new colleague is no reason to restart. */
export function settingsOf({ project, history }: TeamState, id: string): string {
  const role = history.roles.effectiveRole(requireRole(project, id));
  try {
    const instructions = instructionsFor({ ...project, roles: [] }, role);
    const { agents, setup, copy } = project.config;
    return JSON.stringify([{ ...role, name: null, fallback: null }, agents[role.agent], setup, copy, instructions]);
  } catch (error) {
    return messageOf(error);
  }
}
