import type { Entry } from '../board/entry.ts';
import { changeOf, isRun, stepMarkOf } from '../board/system.ts';
import type { Project } from '../config/project.ts';
import { buildPasswordRule, closeReview, type Report, STEPS } from './steps.ts';
import { agentteam, think } from './tools.ts';

export const REQUEST = {
  title: 'Throttle failed logins',
  body: 'Lock an account after **three** wrong passwords in a row.',
};

/** What the person asks of `do` meanwhile. It is left for them to review. */
export const SMALL_CHANGE = 'Add a password rule';

const WORKFLOW = 'feature';

export async function onTask(task: Entry, project: Project): Promise<void> {
  const repaired = task.continues ? task.parent : null;
  const mark = stepMarkOf(repaired ?? task);
  if (changeOf(task)?.ticket.title === SMALL_CHANGE && mark?.round === 1)
    return answer(task, await buildPasswordRule());
  const hasStep = (name: string): boolean =>
    Boolean(project.config.workflows[WORKFLOW]?.steps.some(({ id }) => id === name));
  const isFeature = changeOf(task)?.ticket.title === REQUEST.title;
  const step = isFeature && mark && (mark.step === 'review' && !hasStep('test') ? closeReview : STEPS[mark.step]);
  if (step) {
    const report = await step({ round: mark.round, repair: repaired !== null });
    return answer(task, { ...report, steps: report.steps?.filter(hasStep) });
  }
  if (task.ticket.title === REQUEST.title) {
    await think('That is clear, and it is one deliverable.');
    return agentteam(['start', WORKFLOW, REQUEST.title, '--parent', task.ticket.seq], REQUEST.body);
  }
  await think('That is not in my script, so I will say so.');
  return answer(task, {
    verdict: 'blocked',
    sections: { Why: 'I am scripted, and can only act out the demo. A real agent would do this now.' },
  });
}

/** The lead's part: the outcome of the run closes the person's request. */
export async function onReply({ kind, replyTo: run, verdict }: Entry): Promise<void> {
  if (kind !== 'reply' || !run?.parent || !isRun(run) || !verdict) return think('Noted.');
  const sections = {
    Outcome:
      verdict === 'pass' ? 'Accounts now lock after three wrong passwords in a row.' : 'The workflow did not pass.',
    'That was the demo': `"${SMALL_CHANGE}" was built beside it, and waits for your review: \`C-b A\` opens the inbox. \`C-b d\` leaves.`,
  };
  return answer(run.parent, { verdict, sections });
}

function answer({ ticket }: Entry, { verdict, sections, steps = [] }: Report): Promise<void> {
  const body = Object.entries(sections).map(([heading, text]) => `## ${heading}\n\n${text}`);
  return agentteam(
    ['reply', ticket.seq, '--verdict', verdict, ...steps.flatMap((step) => ['--steps', step])],
    body.join('\n\n'),
  );
}
