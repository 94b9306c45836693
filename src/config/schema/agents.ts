import * as z from 'zod';
import { commandLine, pattern, word } from './values.ts';

export const BUILT_IN_AGENTS = ['claude', 'codex', 'gemini', 'opencode'] as const;
export type BuiltInAgent = (typeof BUILT_IN_AGENTS)[number];

const permissions = z.enum(['inherit', 'ask', 'edits', 'bypass']);
export type Permissions = z.output<typeof permissions>;

const screen = z.strictObject({
  input: pattern
    .optional()
    .describe("matches the cursor's line when it is the input box; its first group is the draft"),
  working: pattern.optional().describe('matches the last five lines while the agent is at work'),
  dialog: pattern.optional().describe('matches the last five lines while a dialog is open'),
  limit: pattern.optional().describe('matches the last five lines at a usage limit'),
});
export type ScreenRules = z.output<typeof screen>;

const agent = z
  .strictObject({
    extends: z.enum(BUILT_IN_AGENTS).optional().describe('the built-in agent whose flags and screen this one shares'),
    command: commandLine
      .optional()
      .describe('the program and its arguments: a list, or one string split as by a shell'),
    interrupt: z.enum(['Escape', 'C-c']).optional().describe('the key that stops its turn, if that is not Escape'),
    screen: screen.optional().describe('patterns that read its state. Without them, quiet output means idle'),
  })
  .refine((entry) => entry.extends || entry.command, 'give it a command, or an agent that it extends');
export type AgentEntry = z.output<typeof agent>;

const AGENT_NAMES = `${BUILT_IN_AGENTS.join(', ')}, a name under agents, or external for a role with no pane`;

/** The top-level keys that say which programs play the roles. */
export const agentKeys = {
  agent: z.string().default('claude').describe(`the agent of each role that names none: ${AGENT_NAMES}`),
  permissions: permissions
    .default('inherit')
    .describe("what agents may do without a dialog; inherit leaves it to each agent's own setting"),
  allow: z.array(z.string()).default([]).describe('commands that need no dialog, beside agentteam itself'),
  agents: z.record(z.string(), agent).default({}).describe('your own agents, by name'),
};

/** The same for one role. */
export const roleAgentKeys = {
  agent: z.string().optional().describe(`the program that plays this role: ${AGENT_NAMES}`),
  model: word.optional().describe('the model, as its agent names it'),
  permissions: permissions.optional().describe("this role's level, in place of the team's"),
  allow: z.array(z.string()).default([]).describe("commands that need no dialog, beside the team's"),
  args: z.array(word).default([]).describe("more arguments for its agent's command"),
  env: z.record(z.string(), word).default({}).describe('more environment variables for its pane'),
};
