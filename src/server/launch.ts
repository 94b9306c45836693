import { randomUUID } from 'node:crypto';
import { conversationQuery, paneRulesOf, prepareProgram } from '../agents/launch.ts';
import type { ConversationQuery } from '../agents/profile.ts';
import { paneEnvironment } from '../api/environment.ts';
import type { AgentProcess, Launch } from '../api/host.ts';
import { instructionsFor } from '../config/instructions.ts';
import { requireRole } from '../config/project.ts';
import type { AgentChoice } from '../journal/events/roles.ts';
import type { TeamState } from '../routing/plan-input.ts';
import { messageOf } from '../support/errors.ts';
import { logFault } from '../support/log.ts';
import type { RoleRunner } from '../team/role-runner.ts';

/**
 * What the host keeps with an agent's process, so that any server can journal its launch. A later release may read
 * this from a running host, so fields may be added but not changed.
 */
interface LaunchMemo extends AgentChoice {
  folder: string;
  conversation: string;
  resumed: boolean;
  /** Never journaled, as it may hold keys. */
  shellVariables?: NodeJS.ProcessEnv;
}

/** What the host needs to start a role's agent, in its old conversation where that can be. */
export async function launchFor({ project, history }: TeamState, runner: RoleRunner): Promise<Launch> {
  const { role, profile, shellVariables } = runner;
  const base = paneEnvironment(project, shellVariables);
  const queryFor = (id: string): ConversationQuery => conversationQuery(project, role, id, base);
  const last = history.roles.current.get(role.id);
  const saved = last?.agent === role.agent && (await profile.findConversation?.(queryFor(last.id)).catch(logFault));
  const conversation = last && saved ? last.id : randomUUID();

  const { files, messageFile, ...program } = prepareProgram(project, profile, queryFor(conversation), saved || null);
  const { agent, model, folder } = role;
  const memo: LaunchMemo = { agent, model, conversation, resumed: Boolean(saved), folder, shellVariables };
  return { program, files, messageFile, memo, rules: paneRulesOf(profile) };
}

export function launchMemoOf({ memo }: AgentProcess): LaunchMemo {
  return memo as LaunchMemo;
}

/** All that a role's agent takes in only as it starts, as text to compare. A new colleague is no reason to restart. */
export function settingsOf({ project, history }: TeamState, id: string): string {
  const role = history.roles.effectiveRole(requireRole(project, id));
  try {
    const instructions = instructionsFor({ ...project, roles: [] }, role);
    const { agents, setup, copy } = project.config;
    const { screen, interrupt, erase, versions, install, ...launch } = agents[role.agent] ?? {};
    return JSON.stringify([{ ...role, name: null, fallback: null }, launch, setup, copy, instructions]);
  } catch (error) {
    return messageOf(error);
  }
}
