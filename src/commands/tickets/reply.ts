import * as z from 'zod';
import { type Entry, isOpenBlock, isOpenQuestion } from '../../board/entry.ts';
import { requireTicket } from '../../board/lookup.ts';
import { knownFiles } from '../../board/records.ts';
import { UsageError, UserError } from '../../support/errors.ts';
import { defineCommand } from '../../team/command.ts';
import { bodyOption, printSent, sent, ticketArgument } from '../../team/command-arguments.ts';
import { isBroadcast, isPerson, reaches } from '../../tickets/address.ts';
import { titled } from '../../tickets/content.ts';
import { VERDICTS } from '../../tickets/ticket.ts';
import { writeAnswer } from '../../tickets/write.ts';
import { afterReply } from './after-reply.ts';

export const reply = defineCommand({
  name: 'reply',
  summary: 'Answer a task or a question',
  where: 'files',
  mcp: 'anyone',
  input: z.object({
    ticket: ticketArgument,
    verdict: z.enum(VERDICTS).optional().describe('how the task ended; an answer to a question needs none'),
    body: bodyOption,
    steps: z.array(z.string()).default([]).describe('a workflow step that this reply calls for (may be repeated)'),
  }),
  positional: ['ticket'],
  run({ ticket: reference, verdict, body, steps }, { project, records, caller }) {
    const state = { ...records(), project };
    const answered = target(requireTicket(state.board, reference, caller), caller);
    const { ticket, kind } = answered;
    if (!ticket.to)
      throw new UserError(`${ticket.id} is addressed to nobody, so it takes no reply. Send a task instead.`);
    const own = reaches(ticket.to, caller) || isBroadcast(ticket.to);
    if (!own && !isPerson(caller)) {
      throw new UserError(`${ticket.id} is addressed to ${ticket.to}, not to you (${caller}). Nothing was written.`);
    }
    if (kind === 'task' && !verdict) throw new UsageError(`A reply to a task needs --verdict ${VERDICTS.join('|')}.`);

    const fields =
      kind === 'task' ? { type: 'reply', in_reply_to: ticket.id, verdict } : { type: 'note', in_reply_to: ticket.id };
    // The person may stand in for a role. The name must still mirror the task, so the front matter says who wrote it.
    const draft = {
      from: own ? caller : (answered.holder ?? ticket.to),
      to: ticket.from,
      fields: { ...fields, steps: steps.length > 0 ? steps : undefined, written_by: own ? undefined : caller },
      body: titled(`Re: ${ticket.title.replace(/^Re: /, '')}`, body),
    };
    const written = writeAnswer(project.workspace, ticket, draft, knownFiles(state, answered));
    const next = isPerson(caller) ? undefined : afterReply(answered, { from: caller, verdict, body }, state);
    return { ...sent(project, written), next };
  },
  print: printSent,
});

/** Whoever replies to a task's number means the question, or the word that it is blocked, that came to them from it. */
function target(entry: Entry, caller: string): Entry {
  const awaitsAnswer = (it: Entry): boolean =>
    isOpenQuestion(it) || isOpenBlock(it) || (typeof it.ticket.fields.relays === 'string' && !it.withheld);
  return entry.replies.findLast((it) => awaitsAnswer(it) && reaches(it.ticket.to, caller)) ?? entry;
}
