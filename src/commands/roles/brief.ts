import * as z from 'zod';
import { instructionsFor } from '../../config/instructions.ts';
import { requireRole } from '../../config/project.ts';
import { defineCommand } from '../../team/command.ts';
import { sent } from '../../team/command-arguments.ts';
import { writeNote } from '../../team/notes.ts';

export const brief = defineCommand({
  name: 'brief',
  summary: 'Give a role that has drifted its instructions again, as they now stand',
  where: 'files',
  input: z.object({
    role: z.string().optional().describe('a role; one that names none gets its own printed'),
    print: z.boolean().optional().describe('only print them'),
  }),
  positional: ['role'],
  run({ role: address, print }, { project, caller }) {
    const role = requireRole(project, address ?? caller);
    const text = instructionsFor(project, role);
    if (print || role.id === caller) return { text, file: null };
    const body = `Read these in full, and work by them from now on.\n\n${text}`;
    const note = writeNote(project, { from: caller, to: role.id, title: 'Your instructions again', body });
    return { text, file: sent(project, note).file };
  },
  print: ({ text, file }) => file ?? text.trimEnd(),
});
