import { createInterface } from 'node:readline';
import * as z from 'zod';
import { requireTicket } from '../../../board/lookup.ts';
import { fileLines } from '../../../git/file-lines.ts';
import { UserError } from '../../../support/errors.ts';
import { inert, plural } from '../../../support/text.ts';
import { defineCommand } from '../../../team/command.ts';
import { ticketArgument } from '../../../team/command-arguments.ts';
import { observed } from '../observe.ts';
import { select } from '../ticket-diff.ts';
import { prepareUndo, type UndoReport } from '../undo.ts';
import { threadOption } from './thread-option.ts';

interface Outcome extends UndoReport {
  applied: boolean;
  redo: boolean;
}

export const undo = defineCommand({
  name: 'undo',
  summary: 'Take back what a change, or a task and the tasks below it, changed, and keep all other edits',
  where: 'files',
  personOnly: true,
  input: z.object({
    ticket: ticketArgument,
    thread: threadOption,
    redo: z.boolean().default(false).describe("take back the ticket's last undo instead"),
    dryRun: z.boolean().default(false).describe('list the files and change nothing'),
    yes: z.boolean().default(false).describe('do not ask first'),
  }),
  positional: ['ticket'],
  short: { yes: 'y' },
  async run({ ticket, thread, redo, dryRun, yes }, call): Promise<Outcome> {
    const { board, history } = await observed(call);
    const selection = select({ board, history }, requireTicket(board, ticket), thread);
    const { apply, ...report } = await prepareUndo(call.project, history, selection, redo);
    const planned = { ...report, redo, applied: false };
    if (dryRun) return planned;
    // The server cannot ask, so its clients must have.
    if (!yes && 'team' in call)
      throw new UserError(
        `This would change ${plural(report.files.length, 'file')}. Add --dry-run to list them, or --yes.`,
      );
    if (!yes && process.stdin.isTTY && !(await agrees(describe(planned)))) throw new UserError('Nothing was changed.');
    await apply();
    return { ...planned, applied: true };
  },
  print: describe,
});

function describe({ ticket, files, branch, notes, applied, redo }: Outcome): string {
  const what = `${plural(files.length, 'file')} ${branch ? `on ${branch}` : 'in the checkout'}`;
  const heading = `${redo ? 'Redoing' : 'Undoing'} ${ticket} ${applied ? 'changed' : 'would change'} ${what}:`;
  const wayBack = applied && !redo ? [`\`agentteam undo ${ticket} --redo\` takes this back.`] : [];
  return [heading, ...fileLines(files), ...notes, ...wayBack].join('\n');
}

async function agrees(text: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, terminal: false });
  process.stderr.write(`${inert(text)}\nGo on? [y/N] `);
  const { value = '' } = await terminal[Symbol.asyncIterator]().next();
  terminal.close();
  return /^y(?:es)?$/i.test(value.trim());
}
