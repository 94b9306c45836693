import { Command as Program } from 'commander';
import { currentRoot } from '../api/current-root.ts';
import { callerOfProcess, execute } from '../commands/execute.ts';
import { declare, inputOf } from '../commands/syntax.ts';
import { COMMAND_GROUPS } from '../commands/table.ts';
import { version } from '../support/install.ts';
import { inert } from '../support/text.ts';
import type { Command } from '../team/command.ts';
import { isPerson } from '../tickets/address.ts';
import { readBody } from './body.ts';
import { completeAmong, completion } from './completion/commands.ts';
import { demo, demoAgent } from './demo.ts';
import { overview } from './help.ts';
import { mcp } from './mcp.ts';
import { review } from './review.ts';
import { serve } from './serve.ts';
import { tui } from './tui.ts';
import { web } from './web.ts';

/** The table, after the commands that take over this terminal or this process. */
export const CLI_GROUPS: Record<string, Command[]> = {
  Start: [tui, demo, demoAgent, serve],
  ...COMMAND_GROUPS,
  Changes: (COMMAND_GROUPS.Changes ?? []).toSpliced(2, 0, review),
  Integration: [
    web,
    mcp,
    ...(COMMAND_GROUPS.Integration ?? []),
    completion,
    completeAmong(() => Object.values(CLI_GROUPS).flat()),
  ],
};

export function buildProgram(): Program {
  const program = new Program('agentteam')
    .description('Run a team of coding agents in tiled panes, and route their tickets.')
    .version(version)
    .exitOverride();
  for (const command of Object.values(CLI_GROUPS).flat()) {
    const parser = declare(program.command(command.name, { hidden: command.hidden }), command);
    if ('body' in command.input.shape)
      parser.option('--body-file <file>', 'read the text from a file, or - for standard input');
    parser.action(() => run(command, inputOf(parser, command)));
  }
  // Last, because each command inherits the settings that the program has when it is added.
  return program.configureHelp({ formatHelp: (_, help) => overview(program, help, CLI_GROUPS) });
}

/** With no command, or only flags of its own, `agentteam` is `agentteam tui`. */
export function withDefaultCommand(args: string[]): string[] {
  const [first] = args;
  return first === undefined || /^--(?!help|version)/.test(first) ? [tui.name, ...args] : args;
}

async function run(command: Command, given: Record<string, unknown>): Promise<void> {
  const write = (text: string): void => void process.stdout.write(text);
  const caller = callerOfProcess();
  const input = await readBody(given, caller);
  if (command.name === 'do' && isPerson(caller) && command.input.safeParse(input).success) await ensureTeam(given);
  const output = await execute(command, input, {
    caller,
    cwd: process.cwd(),
    write,
  });
  if (command.print) write(`${given.json ? toJson(output) : toText(command, command.print(output, given))}\n`);
  if (command.failed?.(output)) process.exitCode = 1;
  if (command.exitCode) process.exitCode = command.exitCode(output, given);
}

/** `do` needs no `init` before it. What it chose goes to standard error, so that `--json` prints only its result. */
async function ensureTeam({ agent }: { agent?: string }): Promise<void> {
  if (currentRoot(process.cwd())) return;
  const { createDefaultTeam } = await import('../commands/init/default-team.ts');
  const chosen = await createDefaultTeam(process.cwd(), agent);
  if (chosen) process.stderr.write(`${inert(chosen)}\n\n`);
}

function toText({ colour }: Command, printed: string): string {
  const text = inert(printed);
  return colour && process.stdout.hasColors?.() ? colour(text) : text;
}

/** JSON leaves C1 controls bare, and a terminal would act on them. */
function toJson(output: unknown): string {
  return JSON.stringify(output, null, 2).replace(
    /[\x7f-\x9f]/g,
    (control) => `\\u00${control.charCodeAt(0).toString(16)}`,
  );
}
