import * as z from 'zod';
import { oneLine } from '../../support/text.ts';
import { type Command, defineCommand } from '../../team/command.ts';
import { candidatesFor } from './candidates.ts';
import { SCRIPTS } from './scripts.ts';

export const completion = defineCommand({
  name: 'completion',
  summary: 'Print the script that gives a shell Tab completion',
  where: 'anywhere',
  input: z.object({ shell: z.enum(['bash', 'zsh', 'fish'], 'use bash, zsh or fish').describe('bash, zsh or fish') }),
  positional: ['shell'],
  run: ({ shell }, { write }) => write(`${SCRIPTS[shell]}\n`),
});

/** The command that those scripts call. `commands` is asked late, as the list includes this one. */
export function completeAmong(commands: () => Command[]): Command {
  return defineCommand({
    name: 'complete',
    summary: 'List what the last word of a command line could become',
    where: 'anywhere',
    hidden: true,
    input: z.object({ word: z.array(z.string()).default([]) }),
    run({ word }, { cwd, write }) {
      const candidates = candidatesFor(word, commands(), cwd);
      write(candidates.map(({ value, description = '' }) => `${oneLine(value)}\t${oneLine(description)}\n`).join(''));
    },
  });
}
