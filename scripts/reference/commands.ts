import type { Command as Parser } from 'commander';
import { MOST_USED } from '../../src/cli/help.ts';
import { buildProgram, CLI_GROUPS } from '../../src/cli/program.ts';
import type { Command } from '../../src/team/command.ts';
import { capitalise, code, table } from './table.ts';

const link = (name: string): string => `[${name}](#${name})`;

const INTRODUCTION = `# Commands

<!-- Made from the command table by npm run reference. Edit the commands, not this page. -->

\`agentteam\` alone is \`agentteam tui\`. Every command finds the project from any folder inside it.

Most people need only these: ${MOST_USED.map(link).join(', ')}.

- Exit codes: 0 done, 1 failed or refused, 2 wrong use.
- A ticket is named by its id, its file name, its path, or its number: \`002\` is the newest task of that number.
- The sender is \`AGENTTEAM_ROLE\`, or else \`ADMIN\`. Commands marked *yours only* are refused to a role.
- \`--json\` prints the result as JSON. Fields may be added, and are never removed or changed.`;

export function commandsPage(): string {
  const parsers = new Map(buildProgram().commands.map((parser) => [parser.name(), parser]));
  const groups = Object.entries(CLI_GROUPS).map(
    ([heading, commands]) => [heading, commands.filter(({ hidden }) => !hidden)] as const,
  );
  const index = groups.map(([heading, commands]) => [heading, commands.map(({ name }) => link(name)).join(', ')]);
  const sections = groups.flatMap(([heading, commands]) => [
    `## ${heading} commands`,
    ...commands.map((command) => section(command, parsers.get(command.name) as Parser)),
  ]);
  return `${[INTRODUCTION, table(['Group', 'Commands'], index), ...sections].join('\n\n')}\n`;
}

function section({ name, summary, where, personOnly }: Command, { registeredArguments, options }: Parser): string {
  const args = registeredArguments.map((it) => [it.required ? `<${it.name()}>` : `[${it.name()}]`, it.description]);
  const usage = [
    ...args.map(([word]) => word),
    ...options.map((it) => (it.mandatory ? it.flags : `[${it.flags.replace(/^-\w, /, '')}]`)),
  ];
  const flags = options
    .filter(({ long }) => long !== '--json')
    .map(({ flags, description, argChoices }) => [
      flags.replace(/ <.*/, ''),
      argChoices ? `${description} (${argChoices.map(code).join(', ')})` : description,
    ]);
  const marks = [where === 'server' && 'needs the team running', personOnly && 'yours only'].filter(Boolean);
  const rows = [...args, ...flags].map(([word = '', meaning = '']) => [code(word), meaning]);
  return [
    `### ${name}`,
    code(['agentteam', name, ...usage].join(' ')),
    `${summary}.${marks.length > 0 ? ` *${capitalise(marks.join('; '))}.*` : ''}`,
    ...(rows.length > 0 ? [table(['Argument', 'Meaning'], rows)] : []),
  ].join('\n\n');
}
