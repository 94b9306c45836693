import { installedAgents, profileFor } from '../../agents/registry.ts';
import { BUILT_IN_AGENTS, withOwnAgents } from '../../config/schema/agents.ts';
import { ownAgents } from '../../config/user-config.ts';
import { UserError } from '../../support/errors.ts';
import { suggest } from '../../support/text.ts';

/** The agent that was asked for, or else the first that is installed. There is advice if it is not installed. */
export function chooseAgent(wanted: string | undefined): { agent: string; advice: string | null } {
  const entries = withOwnAgents({}, ownAgents());
  const known = [...new Set([...BUILT_IN_AGENTS, ...Object.keys(entries)])];
  const installed = installedAgents(known, entries);
  const agent = wanted ?? installed[0] ?? 'claude';
  if (!known.includes(agent)) throw new UserError(`There is no agent ${agent}. ${suggest(agent, known)}`);
  if (installed.includes(agent)) return { agent, advice: null };
  const { install, command } = profileFor(agent, entries);
  if (wanted && !install) return { agent, advice: `${agent} is not installed: ${command[0]} is not on PATH.` };
  const advice = [
    wanted ? `${agent} is not installed. Get it with:` : 'No coding agent is installed. Get one with:',
    ...(wanted ? [install] : BUILT_IN_AGENTS.map((name) => profileFor(name, {}).install)).map((line) => `  ${line}`),
    'Meanwhile, `agentteam demo` shows a scripted team at work and needs no account.',
  ];
  return { agent, advice: advice.join('\n') };
}
