import { type Step, stepsBefore, type Workflow } from '../../config/schema/workflows.ts';
import { oneLine, plural } from '../../support/text.ts';
import type { Conclusion, Revision } from './events.ts';

export interface RunProgressInput {
  workflow: Workflow;
  /** The request's `category`. */
  categories: string[];
  conclusions: Conclusion[];
  revisions?: Pick<Revision, 'round' | 'steps'>[];
  /** Whether a step's ticket exists for a round. */
  isWritten(step: string, round: number): boolean;
  /** How many rounds may end in a failure. */
  rounds: number;
}

/** Where a run stands. */
export interface RunProgress {
  round: number;
  /** The steps that stand as passed, and those left out. */
  passed: Map<string, Conclusion>;
  skipped: Set<string>;
  /** The steps whose ticket is out, and those whose ticket is now due. */
  running: Step[];
  due: Step[];
  /** What ended the round before, and what has failed in this one. */
  findings: Conclusion[];
  failures: Conclusion[];
  ending: { passed: boolean; text: string } | null;
}

/**
 * Replays a run from its conclusions. A round with a failure starts nothing more, and waits for the steps that are
 * out, so that all of its findings go back together.
 */
export function progressOf(input: RunProgressInput): RunProgress {
  const { workflow, conclusions, rounds } = input;
  const progress: RunProgress = {
    round: 1,
    passed: new Map(),
    skipped: new Set(),
    running: [],
    due: [],
    findings: [],
    failures: [],
    ending: null,
  };
  const called = new Set<string>();
  const goBackTo = (targets: string[]): void => {
    for (const { id } of workflow.steps) {
      const before = stepsBefore(workflow, id);
      if (targets.includes(id)) called.add(id);
      else if (targets.some((target) => before.has(target))) called.delete(id);
      else continue;
      progress.passed.delete(id);
      progress.skipped.delete(id);
    }
  };
  for (let failedRounds = 0; ; progress.round++) {
    const ended = conclusions.filter(({ round }) => round === progress.round);
    for (const conclusion of ended) if (conclusion.outcome === 'pass') progress.passed.set(conclusion.step, conclusion);
    progress.failures = ended.filter(({ outcome }) => outcome !== 'pass');
    const ready = readySteps(progress, input, called).filter(({ id }) => !ended.some(({ step }) => step === id));
    const revision = input.revisions?.find(({ round }) => round === progress.round);
    if (revision) {
      failedRounds = 0;
      goBackTo(revision.steps);
      progress.findings = progress.failures.filter(({ outcome }) => outcome !== 'cancelled');
      continue;
    }
    progress.running = ready.filter(({ id }) => input.isWritten(id, progress.round));
    if (progress.failures.length === 0) {
      const ending = ready.length === 0 ? { passed: true, text: 'Every step passed.' } : null;
      return { ...progress, due: ready.filter((step) => !progress.running.includes(step)), ending };
    }
    if (progress.running.length > 0) return progress;

    // The person may send work back as often as they like.
    if (progress.failures.some(({ outcome }) => outcome === 'fail')) failedRounds++;
    const stuck = progress.failures.find((failure) => targetsOf(failure, progress, workflow).length === 0);
    if (stuck) return { ...progress, ending: { passed: false, text: describeFailure(stuck) } };
    if (failedRounds >= rounds) {
      const checks = progress.failures.filter(({ check }) => check).map(describeFailure);
      const text = [`It still failed after ${plural(rounds, 'round')}.`, ...checks].join(' ');
      return { ...progress, ending: { passed: false, text } };
    }

    goBackTo(progress.failures.flatMap((failure) => targetsOf(failure, progress, workflow)));
    progress.findings = progress.failures;
  }
}

const ENDINGS = { pass: 'passed', fail: 'failed', rejected: 'was rejected', cancelled: 'was cancelled' };

function describeFailure({ step, outcome, check }: Conclusion): string {
  return `The step ${step} ${ENDINGS[outcome]}${check ? ` its check \`${oneLine(check)}\`` : ''}.`;
}

/** The conclusions that carry a reply, for some steps. It looks through steps that have none to those before them. */
export function repliesBehind(
  ids: string[],
  { passed }: Pick<RunProgress, 'passed'>,
  workflow: Workflow,
): Conclusion[] {
  const open = new Set(ids);
  for (const id of open) {
    if (!passed.get(id)?.reply)
      for (const need of workflow.steps.find((step) => step.id === id)?.needs ?? []) open.add(need);
  }
  return [...open].flatMap((id) => passed.get(id) ?? []).filter(({ reply }) => reply);
}

/** The steps whose needs are met. Those that nobody asked for are skipped on the way. */
function readySteps(progress: RunProgress, input: RunProgressInput, called: Set<string>): Step[] {
  const isBehind = (id: string): boolean => progress.passed.has(id) || progress.skipped.has(id);
  for (;;) {
    const ready = input.workflow.steps.filter(({ id, needs }) => !isBehind(id) && needs.every(isBehind));
    const unwanted = ready.find((step) => !called.has(step.id) && !isWanted(step, progress, input));
    if (!unwanted) return ready;
    progress.skipped.add(unwanted.id);
  }
}

function isWanted(step: Step, progress: RunProgress, { workflow, categories }: RunProgressInput): boolean {
  if (step.when === undefined) return true;
  const names = [step.id, ...(step.when === true ? [] : step.when)].map((name) => name.toLowerCase());
  const asked = [...categories, ...repliesBehind(step.needs, progress, workflow).flatMap(({ steps }) => steps ?? [])];
  return asked.some((word) => names.includes(word.toLowerCase()));
}

/** The steps that a failure reopens. */
function targetsOf(
  { step: id, outcome, steps: named = [] }: Conclusion,
  progress: RunProgress,
  workflow: Workflow,
): string[] {
  const step = workflow.steps.find((candidate) => candidate.id === id);
  // What stops a merge or a push is in the person's checkout or on their remote, where no role can put it right.
  if (!step || outcome === 'cancelled' || ((step.merge || step.pr) && outcome === 'fail')) return [];
  if (outcome === 'rejected' && named.length > 0) return named;
  if (outcome === 'rejected' && step.on_fail.length === 0)
    return repliesBehind(step.needs, progress, workflow).map((it) => it.step);
  const chosen = step.on_fail.filter((target) => named.includes(target));
  const tookPart = step.on_fail.filter((target) => !progress.skipped.has(target));
  return [chosen, tookPart].find((targets) => targets.length > 0) ?? step.on_fail;
}
