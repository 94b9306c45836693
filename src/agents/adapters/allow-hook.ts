import { ROLE_SUBCOMMANDS } from '../role-commands.ts';

// Scripts that an agent runs before a shell command, to allow those that its own rules cannot.

/** One command in which the shell has nothing to expand, redirect or chain. */
const BARE_COMMAND = /^(?:[\w ./:=,@-]|\\'|'[^']*'|"[^"$`\\]*")*$/;

/** `input` is an expression for the tool's input, given the hook's `event`. */
function allowHook(input: string, prefixes: readonly string[], answer: object): string {
  return `const event = JSON.parse(require('node:fs').readFileSync(0, 'utf8'));
const { command = '', dangerouslyDisableSandbox } = ${input};
const listed = ${JSON.stringify(prefixes)}.some((prefix) => (command + ' ').startsWith(prefix + ' '));
if (listed && ${BARE_COMMAND}.test(command) && !dangerouslyDisableSandbox) {
  console.log(${JSON.stringify(JSON.stringify(answer))});
}
`;
}

/**
 * Whatever its allow rules say, Claude asks about a quoted argument in which a line begins with `#`, and that is any
 * report with a Markdown heading. This carries our rules for `agentteam` through to such commands.
 */
export const CLAUDE_ALLOW_HOOK: string = allowHook(
  'event.tool_input',
  ROLE_SUBCOMMANDS.map((name) => `agentteam ${name}`),
  { hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'allow' } },
);

/** Copilot's rules see only a program's name, so they could allow all of `agentteam` or none of it. */
export function copilotAllowHook(allowedCommands: string[]): string {
  const input = `typeof event.toolArgs === 'string' ? JSON.parse(event.toolArgs) : event.toolArgs`;
  return allowHook(input, allowedCommands, { permissionDecision: 'allow' });
}
