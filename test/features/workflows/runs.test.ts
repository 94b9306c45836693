import { expect, test } from 'vitest';
import { play, ticketBoard } from '../../support/play.ts';
import { startTeam } from '../../support/team.ts';

const steps = [
  { id: 'build', role: 'DEV01' },
  { id: 'review', role: 'QA01', on_fail: 'build' },
];
const options = { roles: ['PM01', 'DEV01', 'QA01'], config: { workflows: { feature: { steps } } } };

test("in a run that the lead starts, questions and the outcome reach the person too, and a stranger's reply moves nothing", async () => {
  const team = await startTeam(options);
  const files = ticketBoard(team);
  const run = await team.command('start', { workflow: 'feature', title: 'Throttle logins' }, 'PM01');
  const build = await files.given('build:');
  const stranger = files.reply({ ...build, holder: 'QA01' });
  files.reply({ ...files.entry(run.id), holder: 'SYSTEM' });
  await files.find(({ id, kind }) => id === stranger.id && kind === 'note');

  files.reply(build, { verdict: 'question', body: 'For how long?' });
  const copy = await files.find(({ ticket }) => ticket.to === 'ADMIN' && ticket.body.includes('For how long?'));
  await team.waitForReceipt(await files.find(({ ticket, verdict }) => ticket.to === 'PM01' && verdict === 'question'));
  expect((await team.status()).runs).toMatchObject([{ round: 1, steps: [{ state: 'running' }, { state: 'to-come' }] }]);
  await team.command('reply', { ticket: copy.id, body: 'One hour' });
  await team.waitForReceipt(
    await files.find(({ ticket }) => ticket.to === 'DEV01' && ticket.body.includes('One hour')),
  );
  expect(files.entry(run.id).state).toBe('active');

  files.reply(build, { body: 'Built, I think.' });
  files.reply(await files.given('verdict'));
  files.reply(await files.given('review:'));
  await files.find(({ ticket }) => ticket.to === 'ADMIN' && ticket.body.includes('Every step passed'));
  expect(files.entry(run.id)).toMatchObject({ state: 'done', verdict: 'pass' });
});

test('killing the server between any two steps neither repeats nor skips one', async () => {
  const team = await startTeam(options);
  const files = ticketBoard(team);
  const run = await team.command('start', { workflow: 'feature', title: 'Throttle logins' });
  const answered: string[] = [];
  while (files.entry(run.id).state !== 'done') {
    const task = await files.given('Throttle logins');
    const { step, round } = task.ticket.fields;
    answered.push(`${step} ${round}`);
    files.reply(task, { verdict: answered.length === 2 ? 'fail' : 'pass' });
    // In turn: before the server has read the reply, and once it has concluded the step.
    if (answered.length % 2 === 0)
      await expect.poll(() => team.journal().filter(({ type }) => type === 'concluded')).toHaveLength(answered.length);
    await team.killHost();
    await team.json('up');
    if (answered.length === 4) await files.find(({ replyTo }) => replyTo?.id === run.id);
  }

  expect(answered).toEqual(['build 1', 'review 1', 'build 2', 'review 2']);
  expect(files.entries().filter(({ ticket }) => ticket.from === 'SYSTEM')).toHaveLength(5);
  const asNew = ['DEV01', 'QA01']
    .flatMap((role) => team.role(role).prompts)
    .filter((prompt) => !prompt.startsWith('Resuming'));
  expect(asNew).toHaveLength(4);
});

test('a run with no way back fails, and so does a request for a workflow that does not exist', async () => {
  const team = await startTeam(options);
  const files = ticketBoard(team);
  const typo = team.drop('ADMIN', 'SYSTEM', 'Throttle logins', 'workflow: featrue');
  expect((await files.find(({ replyTo }) => replyTo?.id === typo.id)).ticket.body).toContain('Did you mean feature?');

  const run = await team.command('start', { workflow: 'feature', title: 'Throttle logins' });
  await play(
    team,
    () => ({ verdict: 'fail' }),
    () => files.entry(run.id).replies.length,
  );
  expect(files.entry(run.id)).toMatchObject({ state: 'failed', replies: [{ verdict: 'fail' }] });
});
