import { type Option, Command as Parser } from 'commander';
import { declare } from '../../commands/syntax.ts';
import type { Command } from '../../team/command.ts';
import { type Candidate, valuesFor } from './values.ts';

/** What the last of the words after `agentteam` could become. */
export function candidatesFor(words: string[], commands: Command[], cwd: string): Candidate[] {
  // Bash cuts `--agent=codex` into three words.
  const [name, ...earlier] = words.slice(0, -1).filter((word) => word !== '=');
  const current = words.at(-1) === '=' ? '' : (words.at(-1) ?? '');
  const listed = commands.filter(({ hidden }) => !hidden);
  const command = listed.find((it) => it.name === name);
  const names = listed.map(({ name: value, summary }) => ({ value, description: summary }));
  const all = name === undefined || name === 'help' ? names : command ? within(command, earlier, current, cwd) : [];
  return all.filter(({ value }) => value.toLowerCase().startsWith(current.toLowerCase()));
}

function within(command: Command, earlier: string[], current: string, cwd: string): Candidate[] {
  const { options, registeredArguments } = declare(new Parser(), command);
  const takingValue = (word?: string): Option | undefined =>
    options.find(({ long, short, required }) => required && word !== undefined && [long, short].includes(word));
  const values = (key: string, choices?: string[]): Candidate[] =>
    choices?.map((value) => ({ value })) ?? valuesFor({ command: command.name, key, current, cwd });

  const [flag] = current.split('=');
  const joined = current.includes('=') ? takingValue(flag) : undefined;
  if (joined) {
    return values(joined.attributeName(), joined.argChoices).map((it) => ({ ...it, value: `${flag}=${it.value}` }));
  }
  const option = takingValue(earlier.at(-1));
  if (option) return values(option.attributeName(), option.argChoices);
  // What follows `--` is another program's command line.
  if (earlier.includes('--')) return [];
  const given = earlier.filter((word, index) => !word.startsWith('-') && !takingValue(earlier[index - 1]));
  const argument = registeredArguments[given.length];
  if (argument && !current.startsWith('-')) return values(argument.name());
  return options.map(({ long = '', description }) => ({ value: long, description }));
}
