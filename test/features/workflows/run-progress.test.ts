import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { workflowsSchema } from '../../../src/config/schema/workflows.ts';
import { progressOf } from '../../../src/features/workflows/run-progress.ts';

const { workflow } = workflowsSchema.parse(
  parse(`workflow:
  steps:
    - { id: design, role: A }
    - { id: agree, approve: true }
    - { id: back, role: B, needs: agree, when: [api] }
    - { id: front, role: C, needs: agree, when: true }
    - { id: test, role: D, needs: [back, front], on_fail: [back, front] }
    - { id: review, role: E, needs: [back, front], on_fail: [back, front] }
    - { id: ship, role: A, needs: [test, review] }`),
);

/** Replays outcomes such as `test fail back`, each in the round that is then current, with `out` written and unanswered. */
function after(outcomes: string[], { out = [] as string[], categories = [] as string[] } = {}) {
  const conclusions = [];
  const progress = (written: string[]) =>
    progressOf({ workflow, categories, conclusions, rounds: 2, isWritten: (step) => written.includes(step) });
  outcomes.forEach((text, index) => {
    const [step, outcome = 'pass', ...steps] = text.split(' ');
    const sideBySide = step === 'review' && outcomes[index - 1].startsWith('test');
    const round = sideBySide ? conclusions.at(-1).round : progress([]).round;
    conclusions.push({ run: '', step, round, ticket: '', outcome, steps, reply: step === 'agree' ? undefined : step });
  });
  const { due, round, ending, findings } = progress(out);
  return { due: due.map(({ id }) => id), round, ending, findings: findings.map(({ step }) => step) };
}

const BUILT = ['design pass back front', 'agree', 'back', 'front'];

test('steps follow their needs, side by side where they can', () => {
  expect(after([]).due).toEqual(['design']);
  expect(after(BUILT.slice(0, 2)).due).toEqual(['back', 'front']);
  expect(after(BUILT.slice(0, 3), { out: ['front'] }).due).toEqual([]);
  expect(after(BUILT).due).toEqual(['test', 'review']);
  expect(after([...BUILT, 'test', 'review', 'ship']).ending).toMatchObject({ passed: true });
});

test('an optional step runs only if the category or the reply before it names it', () => {
  expect(after(['design pass front', 'agree']).due).toEqual(['front']);
  expect(after(['design', 'agree'], { categories: ['API'] }).due).toEqual(['back']);
  expect(after(['design', 'agree']).due).toEqual(['test', 'review']);
});

test('a failure waits for the step beside it, and then both findings go back', () => {
  expect(after([...BUILT, 'test fail'], { out: ['review'] })).toMatchObject({ due: [], round: 1 });
  expect(after([...BUILT, 'test fail back', 'review fail front'])).toMatchObject({
    due: ['back', 'front'],
    round: 2,
    findings: ['test', 'review'],
  });
});

test('a failure reopens only the step that it names, and all that follows', () => {
  const failed = [...BUILT, 'test fail back', 'review'];
  expect(after(failed).due).toEqual(['back']);
  expect(after([...failed, 'back']).due).toEqual(['test', 'review']);
});

test('a failure does not wake a step that was left out, unless it names it', () => {
  const built = ['design pass back', 'agree', 'back'];
  expect(after([...built, 'test fail', 'review']).due).toEqual(['back']);
  expect(after([...built, 'test fail front', 'review']).due).toEqual(['front']);
});

test('a run fails at the round limit, with no on_fail, or when a step is cancelled', () => {
  const twice = [...BUILT, 'test fail back', 'review', 'back', 'test fail back', 'review'];
  expect(after(twice).ending).toEqual({ passed: false, text: 'It still failed after 2 rounds.' });
  expect(after(['design fail']).ending).toEqual({ passed: false, text: 'The step design failed.' });
  expect(after([...BUILT, 'test cancelled', 'review']).ending?.passed).toBe(false);
});

test('a run that fails at the round limit names the check of its last round', () => {
  const steps = [
    { id: 'build', role: 'A' },
    { id: 'test', role: 'B', on_fail: 'build' },
  ];
  const { workflow } = workflowsSchema.parse({ workflow: { steps } });
  const conclusions = [
    { run: 'R', ticket: 'T1', step: 'build', round: 1, outcome: 'pass' as const },
    { run: 'R', ticket: 'T2', step: 'test', round: 1, outcome: 'fail' as const, check: 'npm test' },
  ];
  expect(progressOf({ workflow, categories: [], conclusions, rounds: 1, isWritten: () => false }).ending?.text).toBe(
    'It still failed after 1 round. The step test failed its check `npm test`.',
  );
});

test('a rejection goes back to what the step needs, or where the person says, as often as they like', () => {
  const rejected = ['design', 'agree rejected'];
  expect(after([...rejected, ...rejected, ...rejected])).toMatchObject({ due: ['design'], round: 4, ending: null });
  expect(after([...BUILT, 'test', 'review', 'ship rejected front']).due).toEqual(['front']);
});

test('a merge that is refused ends the run, where a rejected one goes back', () => {
  const steps = [
    { id: 'build', role: 'A' },
    { id: 'land', merge: true, approve: true, on_fail: 'build' },
  ];
  const progress = (outcome) =>
    progressOf({
      ...workflowsSchema.parse({ workflow: { steps } }),
      categories: [],
      conclusions: [
        { step: 'build', round: 1, outcome: 'pass' },
        { step: 'land', round: 1, outcome },
      ],
      rounds: 3,
      isWritten: () => false,
    });
  expect(progress('fail').ending).toEqual({ passed: false, text: 'The step land failed.' });
  expect(progress('rejected').due).toMatchObject([{ id: 'build' }]);
});
