import { type Passage, type Review, withoutInstruction } from '../../api/review.ts';
import type { Entry } from '../../board/entry.ts';
import { requireTicket } from '../../board/lookup.ts';
import { claimOf } from '../../board/rulings.ts';
import { changeOf, isRun, stepMarkOf } from '../../board/system.ts';
import type { ProjectState } from '../../routing/plan-input.ts';
import type { ServerCall } from '../../team/command.ts';
import { isPerson } from '../../tickets/address.ts';
import { type ApprovalDetail, approval as approvalCommand, approvalsOf } from '../approvals/index.ts';
import { describeChange, observed, type Selection, select } from '../changes/index.ts';
import { CheckHistory } from '../checks/index.ts';
import { buildersOf, runOf, WorkflowHistory } from '../workflows/index.ts';
import { readDraft } from './drafts.ts';
import { filesToReview } from './files.ts';

interface Request {
  reference: string;
  thread: boolean;
  all: boolean;
}

/** The approval is read before the files, so that its id never stands for newer work than was shown. */
export async function gatherReview({ reference, thread, all }: Request, call: ServerCall): Promise<Review> {
  await observed(call);
  const state = call.team.refresh();
  const { board, project } = state;
  const waiting = approvalsOf(state);
  const named = waiting.find(({ id }) => id === reference);
  // This one gives the error for an approval that has gone.
  if (!named && /^a[\da-f]{7}$/.test(reference)) await approvalCommand.run({ id: reference }, call);
  const entry = requireTicket(board, named?.ticket ?? reference);
  const selection = select(state, entry, thread || named !== undefined);
  const request = isRun(selection.head) ? selection.head : null;
  const pending =
    named ?? waiting.find(({ ticket }) => ticket === entry.id || changeOf(board.get(ticket) ?? entry) === entry);
  const approval = pending ? await approvalCommand.run({ id: pending.id }, call) : null;
  const { id: ticket, ticket: head } = selection.head;
  const draft = readDraft(project.workspace, ticket);
  // The step before an approval, such as the lead's summary, may have no check though the work has.
  const replyChecks = approval ? checksOfApproval(approval) : [];
  const story = {
    head: selection.change?.head ?? null,
    passages: approval ? passagesOfApproval(approval) : passagesOf(selection, state),
    checks: replyChecks.length > 0 ? replyChecks : checksOf(selection, state),
  };
  return {
    ticket,
    seq: head.seq,
    title: head.title,
    isChange: request !== null,
    approval: approval && {
      id: approval.id,
      ticket: approval.ticket,
      summary: approval.summary,
      steps: approval.steps,
    },
    role: selection.tasks.findLast(({ holder }) => holder)?.holder ?? null,
    draft,
    ...story,
    ...(await filesToReview(state, selection, draft.reviewed, all)),
  };
}

function passagesOfApproval({ request, replies }: ApprovalDetail): Passage[] {
  return [
    { label: 'To approve', text: request.body, shown: 'whole' },
    ...replies.map(
      ({ from, body }): Passage => ({ label: `${from} reports`, text: withoutTitle(body), shown: 'start' }),
    ),
  ];
}

function checksOfApproval({ replies }: ApprovalDetail): Review['checks'] {
  return replies.flatMap(({ from, checks }) =>
    checks.map(({ name, passed }) => ({ name: `${from}: ${name}`, passed })),
  );
}

function passagesOf({ head, tasks }: Selection, state: ProjectState): Passage[] {
  const run = isRun(head) ? runOf(head, state) : null;
  const builders = run && buildersOf(run);
  const revisions = state.history.of(WorkflowHistory).revisions.get(head.id) ?? [];
  const reports = lastReports(tasks);
  const main = reports.findLast((task) => builders?.includes(stepMarkOf(task)?.step ?? '') ?? task === head);
  const passages: Passage[] = [
    { label: 'Request', text: withoutTitle(head.ticket.body), shown: 'start' },
    ...revisions.map(
      ({ by, text }, index): Passage => ({
        label: isPerson(by) ? 'You asked' : `${by} asked`,
        text: withoutInstruction(text),
        shown: index === revisions.length - 1 ? 'start' : 'more',
      }),
    ),
    ...reports.map((task): Passage => {
      const { from, body, title } = claimOf(task).ticket;
      return { label: `${from} reports`, text: withoutTitle(body) || title, shown: task === main ? 'start' : 'more' };
    }),
  ];
  return passages.filter(({ text }) => text !== '');
}

/** The tasks that roles have answered. Of each step, only its last. */
function lastReports(tasks: Entry[]): Entry[] {
  const answered = tasks.filter((task) => task.holder && claimOf(task) !== task && !task.ticket.fields.repairs);
  return [...new Map(answered.map((task) => [stepMarkOf(task)?.step ?? task.id, task])).values()];
}

function checksOf({ head, tasks, change }: Selection, state: ProjectState): Review['checks'] {
  if (change) {
    // A merged change has no branch any more.
    const commit = change.head ?? change.merged?.head;
    const results = change.checked?.head === commit ? change.checked?.results : undefined;
    return describeChange(head, state).checks.map((name) => ({ name, passed: results?.get(name)?.passed ?? null }));
  }
  const { checks } = state.history.of(CheckHistory);
  const results = lastReports(tasks).flatMap(({ id }) => checks.get(id)?.at(-1)?.results ?? []);
  return [...new Map(results.map(({ name, passed }) => [name, { name, passed }])).values()];
}

function withoutTitle(body: string): string {
  return body.trim().replace(/^# .*\n*/, '');
}
