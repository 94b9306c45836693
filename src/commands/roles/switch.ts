import * as z from 'zod';
import { requireRole } from '../../config/project.ts';
import { BUILT_IN_AGENTS } from '../../config/schema/agents.ts';
import { UserError } from '../../support/errors.ts';
import { defineCommand } from '../../team/command.ts';
import { switchRole } from '../../team/switch-role.ts';
import { requireLaunched, requireRunner, roleArgument } from './role-argument.ts';

export const switchCommand = defineCommand({
  name: 'switch',
  summary: 'Give a role to another agent or model, with a handover. With neither, go back to the config',
  where: 'server',
  personOnly: true,
  input: z.object({
    role: roleArgument,
    agent: z.string().optional().describe('a built-in agent, or a name under agents'),
    model: z
      .string()
      .regex(/^[^-\s]\S*$/, 'give the name of a model')
      .optional()
      .describe("a model of that agent (default: the config's, else the agent's own)"),
  }),
  positional: ['role'],
  async run(input, call) {
    const runner = requireRunner(call, input.role);
    const configured = requireRole(call.project, input.role);
    const agent = input.agent ?? (input.model ? runner.role.agent : configured.agent);
    const model = input.model ?? (agent === configured.agent ? configured.model : undefined);
    const result = { role: configured.id, agent, model: model ?? null };
    if (agent === runner.role.agent && model === runner.role.model) {
      throw new UserError(`${result.role} is with ${describe(result)} already. Name another with --agent or --model.`);
    }
    await switchRole(call.team, runner, { agent, model }, 'the person gave the role to you');
    requireLaunched(runner);
    return result;
  },
  print: (result) => `${result.role} is now with ${describe(result)}.`,
});

export const agentNames = defineCommand({
  name: 'agent-names',
  summary: 'List the agents that a role can be switched to',
  where: 'files',
  hidden: true,
  input: z.object({}),
  run: (_, { project }) => [...new Set([...BUILT_IN_AGENTS, ...Object.keys(project.config.agents)])],
  print: (names) => names.join('\n'),
});

function describe({ agent, model }: { agent: string; model: string | null }): string {
  return model ? `${agent} (${model})` : agent;
}
