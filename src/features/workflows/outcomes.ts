// Who hears that a run has ended, and in what words. The person gets one summary of each request.
import { type Entry, isCalledOff, isClosed } from '../../board/entry.ts';
import { hasReceived } from '../../board/unread.ts';
import type { PlanInput, TeamState } from '../../routing/plan-input.ts';
import { startsTurn } from '../../routing/wants.ts';
import { taskAtWork } from '../../team/interrupt.ts';
import type { Duty, LiveTeam } from '../../team/live-team.ts';
import { textOf } from '../../team/notes.ts';
import { ADMIN, isPerson, isSystem, reaches, SYSTEM } from '../../tickets/address.ts';
import { titled } from '../../tickets/content.ts';
import type { Conclusion, Finish } from './events.ts';
import { WorkflowHistory } from './history.ts';
import { personsTaskAbove, type Run, requestsOf } from './run.ts';
import { describeStep } from './step-tickets.ts';

/** How the end of a run will reach the person. It is journaled, as the tickets that decide it change afterwards. */
export function summaryRouteOf(request: Entry, run: Run | null): Pick<Finish, 'summary' | 'within'> {
  const step = run?.progress.ending?.passed ? run.workflow.steps.findLast(({ summary }) => summary) : undefined;
  return { summary: step && run?.progress.passed.get(step.id)?.reply, within: personsTaskAbove(request)?.id };
}

export const announceRuns: Duty = (team, state) => {
  for (const request of requestsOf(state)) {
    const finish = state.history.of(WorkflowHistory).finished.get(request.id);
    if (finish) announce(team, state, request, finish);
  }
};

function announce(team: LiveTeam, state: TeamState, request: Entry, finish: Finish): void {
  const { from } = request.ticket;
  // A revised run ends more than once.
  const revisions = state.history.of(WorkflowHistory).revisions.get(request.id);
  const post = (to: string, fields: Record<string, unknown>): void =>
    team.postOnce(`outcome ${request.id} ${to}${revisions ? ` ${revisions.length}` : ''}`, () => ({
      answers: request,
      to,
      fields,
      body: outcomeText(request, finish, state),
    }));
  if (!isPerson(from) && !isSystem(from) && !finish.within) post(ADMIN, { type: 'note' });
  const next = nextAfter(team, state, request, finish);
  if (next === 'tell-asker') post(from, { type: 'reply', verdict: finish.passed ? 'pass' : 'fail' });
  else if (next === 'sum-up' && request.parent) sumUp(team, state, request.parent);
}

/** An asker that wrote the summary knows how the run ended. It is woken only if that leaves it something to write. */
function nextAfter(team: LiveTeam, state: TeamState, request: Entry, finish: Finish): 'tell-asker' | 'sum-up' | null {
  const { parent } = request;
  if (!ownSummary(request, state)) return 'tell-asker';
  if (!parent || isClosed(parent) || isCalledOff(request)) return null;
  if (parent.id !== finish.within) return 'tell-asker';
  if (!isLeftToSumUp(team, state, parent)) return null;
  return parent.children.every((part) => isCalledOff(part) || ownSummary(part, state)) ? 'sum-up' : 'tell-asker';
}

/** The summary of a run that passed, if the role that asked for the run wrote it. */
function ownSummary(request: Entry, { board, history }: PlanInput): Entry | undefined {
  const summary = board.get(history.of(WorkflowHistory).finished.get(request.id)?.summary ?? '');
  return summary && reaches(request.ticket.from, summary.ticket.from) ? summary : undefined;
}

/** All below a task is over, and its holder has neither answered it nor has anything more to read or do for it. */
function isLeftToSumUp(team: LiveTeam, state: TeamState, task: Entry): boolean {
  const { holder } = task;
  const runner = team.runners.get(holder ?? '');
  if (!holder || task.state !== 'active' || task.pending || (runner && taskAtWork(runner, [task], state))) return false;
  const isOpen = (part: Entry): boolean => !isClosed(part) || part.children.some(isOpen);
  const isUnread = (message: Entry): boolean =>
    !message.settled ||
    (reaches(message.ticket.to, holder) &&
      !hasReceived(state.history, message, holder) &&
      startsTurn(message, holder, state.history)) ||
    message.replies.some(isUnread);
  // A result that waits is no reason to hold back the others: they then come in one prompt.
  const isUnreadNote = (message: Entry): boolean => message.kind === 'note' && isUnread(message);
  return !task.children.some((part) => isOpen(part) || part.replies.some(isUnreadNote)) && !task.replies.some(isUnread);
}

/** Answers the person's task in its holder's name, with the summaries that it wrote. */
function sumUp(team: LiveTeam, state: TeamState, task: Entry): void {
  const summaries = task.children.flatMap((part) => {
    const summary = !isCalledOff(part) && ownSummary(part, state);
    return summary ? [{ part, summary }] : [];
  });
  team.postOnce(`summary ${task.id} ${summaries.map(({ summary }) => summary.id).join(' ')}`, () => ({
    answers: task,
    from: task.holder ?? task.ticket.to,
    to: task.ticket.from,
    fields: { type: 'reply', verdict: 'pass', written_by: SYSTEM },
    body: titled(
      `Re: ${task.ticket.title}`,
      summaries
        .map(({ part: { ticket }, summary }) => `## ${ticket.seq} ${ticket.title}\n\n${textOf(summary)}`)
        .join('\n\n'),
    ),
  }));
}

function outcomeText(request: Entry, finish: Finish, state: PlanInput): string {
  const all = state.history.of(WorkflowHistory).conclusions.get(request.id) ?? [];
  const stands = (it: Conclusion): boolean =>
    all.findLast(({ step }) => step === it.step) === it &&
    (it.outcome === 'pass' || (!finish.passed && it.round === all.at(-1)?.round));
  const setbacks = all.filter((it) => !stands(it) && (it.outcome === 'fail' || it.outcome === 'rejected'));
  const summary = state.board.get(finish.summary ?? '');
  const within = state.board.get(finish.within ?? '');
  const parts = [
    summary && textOf(summary),
    finish.text,
    all
      .filter(stands)
      .map((it) => describeStep(it, state))
      .join('\n'),
    setbacks.length > 0 && '## Earlier rounds\n\nThe work was sent back for these, and done again.',
    setbacks.map((it) => describeStep({ ...it, step: `round ${it.round}, ${it.step}` }, state)).join('\n'),
    within &&
      `The person has not had this. They read your one reply to ${within.ticket.seq}, once all of that is over.`,
  ];
  return titled(`Re: ${request.ticket.title}`, parts.filter(Boolean).join('\n\n'));
}
