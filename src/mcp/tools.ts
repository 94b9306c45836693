import { COMMANDS } from '../commands/table.ts';
import type { Command } from '../team/command.ts';

/** Flags that are for a shell. `dir` would also read outside the project. */
const SHELL_ONLY = ['json', 'dir'];

export interface Tool {
  command: Command;
  input: Command['input'];
  readOnly: boolean;
}

export function toolsFor(isRole: boolean): Tool[] {
  return COMMANDS.filter(({ mcp }) => mcp === 'anyone' || (mcp === 'roles' && isRole)).map((command) => {
    const hidden = SHELL_ONLY.filter((key) => key in command.input.shape).map((key) => [key, true]);
    const input = command.input.omit(Object.fromEntries(hidden)).strict();
    return { command, input, readOnly: command.readOnly ?? false };
  });
}
