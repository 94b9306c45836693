import { installedAgents, profileFor } from '../../agents/registry.ts';
import { BUILT_IN_AGENTS } from '../../config/schema/agents.ts';
import { UserError } from '../../support/errors.ts';
import { suggest } from '../../support/text.ts';

/** The agent that was asked for, or else the first that is installed. There is advice if it is not installed. */
export function chooseAgent(wanted: string | undefined): { agent: string; advice: string | null } {
  const installed = installedAgents();
  const agent = wanted === undefined ? (installed[0] ?? 'claude') : BUILT_IN_AGENTS.find((name) => name === wanted);
  if (!agent) throw new UserError(`There is no agent ${wanted}. ${suggest(wanted ?? '', BUILT_IN_AGENTS)}`);
  if (installed.includes(agent)) return { agent, advice: null };
  const advice = [
    wanted ? `${agent} is not installed. Get it with:` : 'No coding agent is installed. Get one with:',
    ...(wanted ? [agent] : BUILT_IN_AGENTS).map((name) => `  ${profileFor(name, {}).install}`),
    'Meanwhile, `agentteam demo` shows a scripted team at work and needs no account.',
  ];
  return { agent, advice: advice.join('\n') };
}
