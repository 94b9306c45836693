import type { Help, Command as Program } from 'commander';
import type { Command } from '../team/command.ts';

/** What most people need, in the order in which help lists it. */
export const MOST_USED = ['do', 'changes', 'review', 'merge', 'inbox', 'init', 'tui'];

type Row = [term: string, text: string];

/** `agentteam --help`. The other commands are only named, or the most used ones would scroll off the screen. */
export function overview(program: Program, help: Help, groups: Record<string, Command[]>): string {
  const commands = Object.values(groups).flat();
  const mostUsed = MOST_USED.flatMap((name) => commands.filter((command) => command.name === name));
  const others = Object.entries(groups).map(([heading, members]): Row => {
    const listed = members.filter((command) => !command.hidden && !mostUsed.includes(command));
    return [heading, listed.map(({ name }) => name).join(', ')];
  });
  const section = (heading: string, rows: Row[]): string => {
    const width = Math.max(...rows.map(([term]) => term.length));
    return [heading, ...rows.map(([term, text]) => help.formatItem(term, width, text, help))].join('\n');
  };
  return `${[
    `Usage: ${help.commandUsage(program)}`,
    program.description(),
    section(
      'Most used:',
      mostUsed.map(({ name, summary }) => [name, summary]),
    ),
    section('Other commands:', others),
    section(
      'Options:',
      help.visibleOptions(program).map(({ flags, description }) => [flags, description]),
    ),
    'Run `agentteam help COMMAND` to see what one does, with its arguments and flags.',
  ].join('\n\n')}\n`;
}
