import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { startInRepository } from '../../git/team.ts';

/** A team whose check reads code.txt at once, and then waits until the test lets it end. */
async function start(isolation: string, more = '') {
  const check = `code=$(cat code.txt); echo $code >> $HOME/runs; ${more} until [ -e $HOME/go ]; do sleep 0.05; done; test $code = good`;
  const roles = { PM01: {}, DEV01: { check } };
  const team = await startInRepository({ roles, config: { isolation }, files: { 'code.txt': 'old\n' } });
  const task = team.drop('PM01', 'DEV01', 'Throttle logins');
  await team.handed('Throttle logins');
  team.edit('DEV01', { 'code.txt': 'good\n' });
  team.answer(task);
  const file = join(team.home, 'runs');
  const runs = () => (existsSync(file) ? readFileSync(file, 'utf8').trim().split('\n') : []);
  await expect.poll(runs).toEqual(['good']);
  const checks = () => team.journal().filter(({ type }) => type === 'checked');
  return { ...team, task, runs, checks, go: () => writeFileSync(join(team.home, 'go'), '') };
}

describe.each(['shared', 'worktree'])('with isolation: %s', (isolation) => {
  test('an edit made while the check runs is checked, and so is a second claim after a pass', async () => {
    const team = await start(isolation);
    await team.command('tell', { role: 'DEV01', text: 'Also log it' });
    await team.role('DEV01').waitForPrompt('from the person');
    team.edit('DEV01', { 'code.txt': 'broken\n' });
    team.go();
    const repair = await team.handed('Repair 001');
    expect(team.checks().map(({ passed }) => passed)).toEqual([false]);
    expect(team.git('show', `${team.checks()[0].tree}:code.txt`)).toMatch(/^broken/);

    team.edit('DEV01', { 'code.txt': 'good\n' });
    team.answer(repair);
    await team.role('PM01').waitForPrompt('001-DEV01-to-PM01');
    expect(team.git('show', `${team.checks()[1].tree}:code.txt`)).toMatch(/^good/);

    team.edit('DEV01', { 'code.txt': 'worse\n' });
    await team.command('reply', { ticket: team.task.id, verdict: 'pass', body: 'Again' }, 'DEV01');
    expect((await team.handed('Repair 001')).body).toContain('try 1 of 3');
    expect(team.runs().at(-1)).toBe('worse');
    expect(team.role('PM01').prompts).toHaveLength(1);
  });
});

test('a role whose repair waits for the person takes its next task, and then goes back to the repair', async () => {
  const team = await start('worktree');
  team.edit('DEV01', { 'code.txt': 'broken\n' });
  team.go();
  const repair = await team.handed('Repair 001');
  const question = await team.command('send', { role: 'ADMIN', title: 'Which colour?', parent: repair.id }, 'DEV01');
  const next = team.drop('PM01', 'DEV01', 'Log lockouts');
  await team.handed('Log lockouts');
  expect(team.read('code.txt', 'DEV01')).toBe('old\n');
  team.edit('DEV01', { 'code.txt': 'good\n' });
  team.answer(next);
  await team.reaches(next, 'done');

  const answer = await team.command('reply', { ticket: question.id, verdict: 'pass', body: 'Blue' });
  await team.role('DEV01').waitForPrompt(answer.id);
  expect(team.read('code.txt', 'DEV01')).toBe('broken\n');
  team.edit('DEV01', { 'code.txt': 'good\n' });
  team.answer(repair);
  await team.reaches(team.task, 'done');
});

test('an edit that no turn explains is checked too', async () => {
  const team = await start('shared');
  team.edit('DEV01', { 'code.txt': 'broken\n' });
  team.go();
  await team.handed('Repair 001');
  expect(team.runs()).toEqual(['good', 'broken']);
});

test('a check that writes a report of its own passes on its second run', async () => {
  const team = await start('shared', 'echo $$ > last.txt; touch report-$$.xml;');
  team.go();
  await team.reaches(team.task, 'done');
  expect(team.runs()).toHaveLength(2);
  expect(team.checks()[0].rewrites).toEqual(['last.txt', expect.stringMatching(/^report-/)]);
  await team.waitForNotice('has to run twice');
});

test("after a colleague's edit, the check waits for a folder at rest, and no new turn begins there", async () => {
  const team = await start('shared');
  await team.role('PM01').order({ set: { mode: 'working' } });
  await team.waitForState('PM01', 'working');
  team.edit('PM01', { 'plan.md': 'Half a plan\n' });
  team.go();
  await expect.poll(() => team.waitForReason(team.task, 'check')).toContain('plan.md changed while PM01 worked');
  const next = await team.command('send', { role: 'PM01', title: 'Plan more' });
  expect(await team.waitForReason(next, 'check')).toContain('until 001 has been checked');
  expect(team.runs()).toHaveLength(1);

  await team.role('PM01').order({ set: { mode: 'idle' } });
  await team.waitForReceipt(next);
  expect(team.git('show', `${team.checks()[0].tree}:plan.md`)).toMatch(/^Half/);
});
