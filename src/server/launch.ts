import { paneRulesOf } from '../agents/launch.ts';
import type { AgentProcess, Launch } from '../api/host.ts';
import { instructionsFor } from '../config/instructions.ts';
import { requireRole } from '../config/project.ts';
import type { AgentChoice } from '../journal/events/roles.ts';
import type { TeamState } from '../routing/plan-input.ts';
import { messageOf } from '../support/errors.ts';
import type { LiveTeam } from '../team/live-team.ts';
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
export async function launchFor(team: LiveTeam, runner: RoleRunner): Promise<Launch> {
  const { project, history } = team.store.getState();
  const { role, profile } = runner;
  const { agent, model, folder, host } = role;
  const shellVariables = host ? undefined : runner.shellVariables;
  const last = history.roles.current.get(role.id);
  const { launch, conversation, resumed } = await team.machineOf(host).programs.planLaunch({
    role,
    instructions: instructionsFor(project, role),
    conversation: last?.agent === agent ? last.id : undefined,
    added: shellVariables,
  });
  const memo: LaunchMemo = { agent, model, conversation, resumed, folder, shellVariables };
  return { ...launch, memo, rules: paneRulesOf(profile) };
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
