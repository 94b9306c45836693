import { type Entry, threadOf } from '../../board/entry.ts';
import { changeOf } from '../../board/system.ts';
import { type Step, stepsBefore } from '../../config/schema/workflows.ts';
import type { PlanInput } from '../../routing/plan-input.ts';
import { pathOf, quote, type SystemTicket } from '../../team/notes.ts';
import { isPerson, SYSTEM } from '../../tickets/address.ts';
import { titled } from '../../tickets/content.ts';
import { ApprovalHistory, groundsOf } from '../approvals/index.ts';
import type { Conclusion, Finish } from './events.ts';
import { WorkflowHistory } from './history.ts';
import type { Run } from './run.ts';
import { repliesBehind } from './run-progress.ts';

/** A step's ticket: the request, and links to what the step needs. Nothing more, so that each context stays small. */
export function stepTicket(run: Run, step: Step, state: PlanInput): SystemTicket {
  const { request, workflow, progress } = run;
  const { ticket } = request;
  const reads = repliesBehind(step.reads ?? step.needs, progress, workflow);
  const links = (entries: Entry[]): string =>
    [...new Set(entries)].map((entry) => `- ${pathOf(state.project, entry)}`).join('\n');
  const text = ticket.body.trim().replace(/^# .*\n*/, '');
  const revisions = state.history.of(WorkflowHistory).revisions.get(request.id) ?? [];
  const [amendments, latest] = [revisions.filter(({ update }) => !update), revisions.at(-1)];
  const parts: [heading: string, text: string][] = [
    ['Request', text && (ticket.status ? quote(text) : text)],
    ['Amendments to the request', amendments.map(({ text }) => quote(text)).join('\n\n')],
    ['Bring it up to date', latest?.update && latest.round === progress.round - 1 ? quote(latest.text) : ''],
    ['Read first', reads.map((conclusion) => describe(conclusion, state)).join('\n')],
    ['Why the work came back', progress.findings.map((conclusion) => describe(conclusion, state)).join('\n')],
    ['Approved by the person', links(approvedBefore(run, step, state))],
    ['Notes from the person', links(notesFor(request, state))],
    ['Your reply', step.role ? replyGuide(run, step) : ''],
  ];
  const intro = `Step **${step.id}** of the ${ticket.fields.workflow} workflow${progress.round > 1 ? `, round ${progress.round}` : ''}.`;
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

/** The person's notes in the thread, but for those about another change. */
function notesFor(request: Entry, { board }: PlanInput): Entry[] {
  return threadOf(board, request).filter(
    (it) =>
      it.kind === 'note' &&
      isPerson(it.ticket.from) &&
      !it.ticket.fields.revises &&
      (changeOf(it) ?? request) === request,
  );
}

/** What the one who asked gets at the end. */
export function outcomeText(request: Entry, finish: Finish, state: PlanInput): string {
  const steps = (state.history.of(WorkflowHistory).conclusions.get(request.id) ?? []).map((conclusion) =>
    describe(conclusion, state),
  );
  return titled(`Re: ${request.ticket.title}`, `${finish.text}\n\n${steps.join('\n')}`);
}

function describe({ step, outcome, reply, text }: Conclusion, { board, project }: PlanInput): string {
  const entry = board.get(reply ?? '');
  const line = `- ${step} (${outcome})${entry ? `: ${pathOf(project, entry)}` : ''}`;
  return text ? `${line}\n\n${quote(text).replace(/^/gm, '  ')}\n` : line;
}

/** The replies that the person had before them when they approved an earlier step. */
function approvedBefore({ workflow, progress }: Run, step: Step, { board, history }: PlanInput): Entry[] {
  return [...stepsBefore(workflow, step.id)]
    .flatMap((id) => board.get(progress.passed.get(id)?.ticket ?? '') ?? [])
    .filter(({ id }) => history.of(ApprovalHistory).approved.has(id))
    .flatMap((task) => groundsOf(task, board));
}

function replyGuide({ workflow, progress }: Run, step: Step): string {
  const hasNoReply = (id: string): boolean => !workflow.steps.find((other) => other.id === id)?.role;
  const follows = (other: Step): boolean =>
    other.needs.some(
      (need) => need === step.id || (hasNoReply(need) && workflow.steps.some((it) => it.id === need && follows(it))),
    );
  const optional = workflow.steps.filter((other) => other.when !== undefined && follows(other)).map(({ id }) => id);
  const owners = step.on_fail.filter((id) => !progress.skipped.has(id));
  return [
    step.sections.length > 0 && `It must have the headings ${step.sections.join(', ')}.`,
    optional.length > 0 &&
      `These steps run only if you name them: ${optional.join(', ')}. Add \`--steps NAME\` for each that is needed.`,
    owners.length > 1 && `A fail goes back to ${owners.join(' and ')}. Add \`--steps NAME\` to send it to one alone.`,
  ]
    .filter(Boolean)
    .join(' ');
}
