import { relative } from 'node:path';
import * as z from 'zod';
import { UserError } from '../../support/errors.ts';
import { defineCommand } from '../../team/command.ts';
import { copiesIn, restoreCopy } from '../../tickets/copies.ts';
import { seqKey } from '../../tickets/name.ts';
import { parseReference } from '../../tickets/reference.ts';

export const restore = defineCommand({
  name: 'restore',
  summary: 'Put back an unfinished ticket that was deleted, or all of them',
  where: 'files',
  personOnly: true,
  input: z.object({ ticket: z.string().optional().describe("the deleted ticket's id, or its number") }),
  positional: ['ticket'],
  run({ ticket }, { project, records }) {
    const { board } = records();
    const missing = copiesIn(project.workspace).filter(({ id }) => !board.has(id));
    const chosen = missing.filter(({ id }) => ticket === undefined || isNamedBy(ticket, id));
    if (ticket !== undefined && chosen.length === 0) {
      const others = missing.length > 0 ? ` These are:\n${missing.map(({ id }) => `  ${id}`).join('\n')}` : '';
      throw new UserError(`${ticket} is not among the deleted tickets.${others}`);
    }
    const result = { restored: [] as string[], blocked: [] as string[] };
    for (const copy of chosen)
      result[restoreCopy(copy) ? 'restored' : 'blocked'].push(relative(project.root, copy.original));
    return result;
  },
  print: ({ restored, blocked }) =>
    [
      ...restored.map((file) => `Restored ${file}`),
      ...blocked.map((file) => `${file} exists, and is no ticket. Move it away, and try again.`),
    ].join('\n') || 'No unfinished ticket is missing.',
  failed: ({ blocked }) => blocked.length > 0,
});

function isNamedBy(text: string, id: string): boolean {
  const [wanted, own] = [parseReference(text), parseReference(id)];
  if (wanted.rest) return wanted.stem === id;
  return wanted.number ? wanted.number === own.number : seqKey(wanted.stem) === own.seq;
}
