import { type Entry, threadOf } from '../../board/entry.ts';
import { changeOf } from '../../board/system.ts';
import { roleIds } from '../../config/project.ts';
import { type Step, stepsBefore } from '../../config/schema/workflows.ts';
import type { PlanInput } from '../../routing/plan-input.ts';
import { oneLine } from '../../support/text.ts';
import { nameOf, pathOf, quote, type SystemTicket, textOf } from '../../team/notes.ts';
import { isPerson, isSystem, overlap, rolesFor, SYSTEM } from '../../tickets/address.ts';
import { titled } from '../../tickets/content.ts';
import { ApprovalHistory, groundsOf } from '../approvals/index.ts';
import { amendmentsTo } from './amendments.ts';
import type { Conclusion } from './events.ts';
import { WorkflowHistory } from './history.ts';
import { personsTaskAbove, type Run } from './run.ts';
import { repliesBehind } from './run-progress.ts';

/** The person reads the ticket before they approve it, and its role after, so this must be true at both times. */
const OWN_APPROVAL =
  "This step needs the person's approval. It is delivered only once they have given it, so if it is your task, you have their approval for what this ticket says, and for nothing beyond it.";

const UPDATED = 'An earlier step has brought the change up to date with other work. The request is the same.';

/** A step's ticket: the request, and links to what the step needs. Nothing more, so that each context stays small. */
export function stepTicket(run: Run, step: Step, state: PlanInput): SystemTicket {
  const { request, workflow, progress } = run;
  const { ticket } = request;
  const reads = repliesBehind(step.reads ?? step.needs, progress, workflow);
  const links = (entries: Entry[]): string =>
    [...new Set(entries)].map((entry) => `- ${pathOf(state.project, entry)}`).join('\n');
  const text = textOf(request);
  const amendments = amendmentsTo(request, state);
  const latest = state.history.of(WorkflowHistory).revisions.get(request.id)?.at(-1);
  const update = latest?.update && latest.round === progress.round - 1 ? latest : undefined;
  const isUpdater = update?.steps.includes(step.id);
  // A rejection's reason is among the amendments.
  const findings = progress.findings.map((it) => (it.outcome === 'rejected' ? { ...it, text: undefined } : it));
  const asker = isSystem(ticket.from) ? 'This was asked for' : `${nameOf(ticket.from)} asked for this`;
  const parts: [heading: string, text: string][] = [
    // As a quote, its own headings stay inside this section.
    ['Request', `${asker}${amendments ? ', before the amendments below' : ''}:\n\n${quote(text || ticket.title)}`],
    ['Amendments to the request', amendments],
    ['Bring it up to date', update && isUpdater ? quote(update.text) : ''],
    ['Why this step runs again', update && !isUpdater ? UPDATED : ''],
    ['Read first', reads.map((conclusion) => describeStep(conclusion, state)).join('\n')],
    ['Why the work came back', findings.map((conclusion) => describeStep(conclusion, state)).join('\n')],
    ['Approved by the person', approvals(run, step, state)],
    ['Approval of this step', needsApproval(step, state) ? OWN_APPROVAL : ''],
    ['Notes from the person', links(notesFor(request, state))],
    ['Your reply', step.role ? replyGuide(run, step) : ''],
  ];
  const intro = `Step **${step.id}** of the ${ticket.fields.workflow} workflow for ${ticket.seq}${progress.round > 1 ? `, round ${progress.round}` : ''}.`;
  const body = [intro, step.prompt?.trim(), ...parts.map(([heading, part]) => part && `## ${heading}\n\n${part}`)];
  const first =
    step.needs.length === 0 && ticket.dependsOn.length > 0 && !request.children.some(({ holder }) => holder);
  return {
    to: step.role ?? SYSTEM,
    fields: {
      type: 'task',
      parent: request.id,
      run: request.id,
      step: step.id,
      round: progress.round,
      reads: reads.length > 0 ? reads.map(({ reply }) => reply) : undefined,
      priority: ticket.fields.priority,
      depends_on: first ? ticket.dependsOn : undefined,
    },
    body: titled(`${step.id}: ${ticket.title}`, body.filter(Boolean).join('\n\n')),
  };
}

/**
 * The person's notes in the thread that are about no change. Those about this one are amendments, and an answer to the
 * lead is the lead's to pass on: here it might outlive an amendment that overturns it.
 */
function notesFor(request: Entry, { board }: PlanInput): Entry[] {
  return threadOf(board, request).filter(
    (it) => it.kind === 'note' && isPerson(it.ticket.from) && it.replyTo?.kind !== 'reply' && !changeOf(it),
  );
}

/** One line of a list, on how a step ended. */
export function describeStep({ step, outcome, reply, text }: Conclusion, { board, project }: PlanInput): string {
  const entry = board.get(reply ?? '');
  const line = `- ${step} (${outcome === 'rejected' ? 'rejected by the person' : outcome})${entry ? `: ${pathOf(project, entry)}` : ''}`;
  return text ? `${line}\n\n${quote(text).replace(/^/gm, '  ')}\n` : line;
}

/** What the person has approved so far, with the replies that they had before them. */
function approvals({ workflow, progress }: Run, step: Step, { project, board, history }: PlanInput): string {
  const before = stepsBefore(workflow, step.id);
  const earlier = workflow.steps.flatMap(({ id, prompt }) => {
    const task = before.has(id) && board.get(progress.passed.get(id)?.ticket ?? '');
    if (!task || !history.of(ApprovalHistory).approved.has(task.id)) return [];
    const grounds = groundsOf(task, board, history).map((entry) => `\n  - having been shown ${pathOf(project, entry)}`);
    return `- The step ${id}${prompt ? ` ("${oneLine(prompt)}")` : ''}${grounds.join('')}`;
  });
  return earlier.length > 0
    ? `Before this step they approved these, and nothing beyond them:\n\n${earlier.join('\n')}`
    : '';
}

function needsApproval({ role, approve }: Step, { project }: PlanInput): boolean {
  if (!role) return false;
  const takers = rolesFor(role, roleIds(project));
  return approve || project.roles.some((it) => it.approve && takers.includes(it.id));
}

function replyGuide({ request, workflow, progress }: Run, step: Step): string {
  const hasNoReply = (id: string): boolean => !workflow.steps.find((other) => other.id === id)?.role;
  const follows = (other: Step): boolean =>
    other.needs.some(
      (need) => need === step.id || (hasNoReply(need) && workflow.steps.some((it) => it.id === need && follows(it))),
    );
  const optional = workflow.steps.filter((other) => other.when !== undefined && follows(other)).map(({ id }) => id);
  const owners = step.on_fail.filter((id) => !progress.skipped.has(id));
  const above = personsTaskAbove(request);
  return [
    step.summary &&
      `If you pass it, the person reads your reply as the summary of this change, so write it for them, and write no other.`,
    step.summary &&
      above &&
      step.role &&
      overlap(step.role, request.ticket.from) &&
      `Once all of ${above.ticket.seq} has passed, it is answered for you with your summaries.`,
    step.sections.length > 0 && `It must have the headings ${step.sections.join(', ')}.`,
    optional.length > 0 &&
      `These steps run only if you name them: ${optional.join(', ')}. Add \`--steps NAME\` for each that is needed.`,
    owners.length > 1 && `A fail goes back to ${owners.join(' and ')}. Add \`--steps NAME\` to send it to one alone.`,
  ]
    .filter(Boolean)
    .join(' ');
}
