import * as z from 'zod';
import type { Entry } from '../../../board/entry.ts';
import type { ProjectState } from '../../../routing/plan-input.ts';
import { UsageError, UserError } from '../../../support/errors.ts';
import { suggest } from '../../../support/text.ts';
import { defineCommand } from '../../../team/command.ts';
import { bodyOption, changeArgument } from '../../../team/command-arguments.ts';
import { writeSystemTicket } from '../../../team/notes.ts';
import { isPerson } from '../../../tickets/address.ts';
import { mayRevise, requireChange, revisionNote, runOf } from '../../workflows/index.ts';
import { type Change, checksOf, describeChange, verdictOn } from '../change.ts';
import { recordOf } from '../change-branch.ts';
import { observed } from '../observe.ts';
import { repositoryOf } from '../project.ts';
import { bringBack } from '../pull-requests/bring-back.ts';
import { conflictsOf, failureText, updateNote } from '../update.ts';
import { nameOf } from './changes.ts';
import { exitCodeOf, LiveChange } from './live-change.ts';

export const revise = defineCommand({
  name: 'revise',
  summary: "Amend a change's request, and send the work back. Its checks and later steps run again",
  where: 'files',
  mcp: 'anyone',
  input: z.object({
    change: changeArgument,
    text: z.string().default('').describe('what to alter'),
    body: bodyOption.describe('the same, or more about it'),
    at: z
      .string()
      .regex(/^.+:[1-9]\d*(?:-\d+)?$/, 'write FILE:LINE, such as src/app.ts:12')
      .optional()
      .describe('the place that it is about, as FILE:LINE'),
    to: z.array(z.string()).default([]).describe('the step to go back to (default: its builders; may be repeated)'),
    update: z.boolean().default(false).describe('have its builder bring it up to date with its base'),
    fromPr: z.boolean().default(false).describe("bring back its pull request's open comments and failed checks"),
    wait: z.boolean().default(false).describe('show its progress, and exit 0 once it is ready'),
  }),
  positional: ['change', 'text'],
  joinsWords: true,
  async run(
    { change, text, body, at, to, update: asksUpdate, fromPr, wait },
    call,
  ): Promise<Change & { sentBack: boolean; note?: string }> {
    const { project, caller } = call;
    const state = await observed(call);
    const request = requireChange(state.board, change);
    requireRevisable(request, state, caller, to);
    const record = recordOf(state.history, request);
    const verdict = record?.head && verdictOn(record, record.head, checksOf(request, state));
    const failure = verdict && typeof verdict === 'object' ? failureText([verdict]) : '';
    const words = [text.trim(), body.trim()].filter(Boolean).join('\n\n');
    if (fromPr && !isPerson(caller))
      throw new UserError(`Only the person may run \`agentteam revise --from-pr\`, and you are ${caller}. Ask them.`);
    const brought = fromPr ? await bringBack(await repositoryOf(project), request, record) : null;
    const update = asksUpdate || brought?.hasConflicts;
    const amends = words || failure || brought?.text;
    if (brought && !amends && !update) {
      const note = `${brought.hasCommits ? 'It has taken in what others pushed. ' : ''}There is no new comment and no failed check, so it was not sent back.`;
      return { ...describeChange(request, await observed(call)), sentBack: false, note };
    }
    if (!amends && !update) throw new UsageError('Say what to alter, so that the work can be put right.');
    if (update && !record?.head) throw new UserError(`${request.ticket.seq} has no branch to bring up to date.`);

    // A role's sandbox may not reach the server, which is running anyway and will find the note.
    const live = isPerson(caller) ? await LiveChange.reach(call) : null;
    try {
      const amendment = [
        words,
        at && `This is about \`${at}\`.`,
        failure && `A check fails on the branch.\n\n${failure}`,
        brought?.text,
      ];
      if (amends) {
        const note = { by: caller, text: amendment.filter(Boolean).join('\n\n'), steps: to, quotes: brought?.ids };
        writeSystemTicket(project, revisionNote(request, note));
      }
      if (update) {
        // Finding them writes git objects, which a role's sandbox may forbid.
        const conflicts = live && record ? await conflictsOf(await repositoryOf(project), record, state) : [];
        writeSystemTicket(project, updateNote(request, state, { by: caller, among: to, conflicts }));
      }
      if (!live)
        return {
          ...describeChange(request, state),
          state: 'queued',
          waiting: null,
          waitsFor: null,
          detail: '',
          sentBack: true,
        };
      const revised = await live.get(request.id);
      return { ...(wait ? await live.follow(request.id) : revised), sentBack: true };
    } finally {
      live?.close();
    }
  },
  print: (change, given) =>
    change.note ??
    (given?.wait
      ? `${nameOf(change)} is ${change.state}${change.detail && `: ${change.detail}`}`
      : `Sent ${nameOf(change)} back: ${change.title}`),
  exitCode: (change, given) => (given.wait ? exitCodeOf(change) : 0),
});

function requireRevisable(request: Entry, state: ProjectState, caller: string, to: string[]): void {
  const { seq, from, archived, fields } = request.ticket;
  if (!mayRevise(caller, request))
    throw new UserError(`${seq} is from ${from}. Only its sender or the person may revise it.`);
  if (describeChange(request, state).state === 'merged')
    throw new UserError(`${seq} is merged. Start another change with \`agentteam do\`.`);
  if (archived) throw new UserError(`${seq} is archived. Move its tickets back, or start another change.`);
  if (fields.item !== undefined && request.state !== 'active')
    throw new UserError(`${seq} was an item of a backlog, which has closed it. Edit the item, and run the list again.`);
  const run = runOf(request, state);
  if (!run) throw new UserError(`The config no longer has the workflow of ${seq}.`);
  const steps = run.workflow.steps.filter(({ role }) => role).map(({ id }) => id);
  const unknown = to.find((step) => !steps.includes(step));
  if (unknown !== undefined) throw new UserError(`The work cannot go back to ${unknown}. ${suggest(unknown, steps)}`);
}
