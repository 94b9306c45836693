import { ROLE_SUBCOMMANDS } from '../role-commands.ts';

// Whatever its allow rules say, Claude asks about a quoted argument in which a line begins with `#`, and that is any
// report with a Markdown heading. This hook carries our rules for `agentteam` through to such commands.

/** One `agentteam` command in which the shell has nothing to expand, redirect or chain. */
const BARE_COMMAND = /^agentteam (?:[\w ./:=,@-]|\\'|'[^']*'|"[^"$`\\]*")*$/;

const ROLE_COMMAND = new RegExp(`^agentteam (?:${ROLE_SUBCOMMANDS.join('|')})(?: |$)`);

const ALLOW = { hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'allow' } };

export const ALLOW_HOOK: string = `const { tool_input: input } = JSON.parse(require('node:fs').readFileSync(0, 'utf8'));
if (${ROLE_COMMAND}.test(input.command) && ${BARE_COMMAND}.test(input.command) && !input.dangerouslyDisableSandbox) {
  console.log(JSON.stringify(${JSON.stringify(ALLOW)}));
}
`;
