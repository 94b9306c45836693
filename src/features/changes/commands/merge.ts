import * as z from 'zod';
import { isUnfinished, threadOf } from '../../../board/entry.ts';
import { requireTicket } from '../../../board/lookup.ts';
import { fileLines } from '../../../git/file-lines.ts';
import { UserError } from '../../../support/errors.ts';
import { plural } from '../../../support/text.ts';
import { defineCommand } from '../../../team/command.ts';
import { ticketArgument } from '../../../team/command-arguments.ts';
import { mergeBranchOf } from '../merge.ts';

export const merge = defineCommand({
  name: 'merge',
  summary: "Merge the branch of a ticket's thread into the current branch",
  where: 'files',
  personOnly: true,
  input: z.object({ ticket: ticketArgument }),
  positional: ['ticket'],
  async run({ ticket }, { project, records }) {
    const { board } = records();
    const entry = requireTicket(board, ticket);
    const merged = await mergeBranchOf(project, board.get(entry.thread) ?? entry);
    if (merged) {
      const unfinished = threadOf(board, entry).filter((task) => task.holder && isUnfinished(task));
      return { ...merged, unfinished: unfinished.map(({ id }) => id) };
    }
    throw new UserError(
      project.config.isolation === 'shared'
        ? 'There is no branch to merge: with `isolation: shared` the changes are in your checkout, for you to commit.'
        : `The thread of ${entry.ticket.seq} has no branch: it has not begun, or is merged already.`,
    );
  },
  print: ({ branch, into, files, unfinished }) =>
    [
      files.length > 0
        ? `Merged ${plural(files.length, 'file')} from ${branch} into ${into}:`
        : `${branch} has nothing that ${into} lacks.`,
      ...fileLines(files),
      ...unfinished.map((id) => `${id} is unfinished, and its work is not included.`),
    ].join('\n'),
});
