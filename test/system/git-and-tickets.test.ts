import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { clean } from '../git/repository.ts';
import { startInRepository } from '../git/team.ts';

type Team = Awaited<ReturnType<typeof startInRepository>>;

const start = () =>
  startInRepository({
    roles: ['PM01', 'DEV01'],
    config: { limits: { nudge_after: '1h' } },
    files: { 'ai_team/tasks/.keep': '' },
  });
const notices = async (team: Team) => (await team.status()).attention.map(({ text }) => text).join('\n');
const stateOf = async (team: Team, { id }) => (await team.command('show', { ticket: id })).state;
const hasEnded = (team: Team, { id }) => team.journal().some(({ type, ticket }) => type === 'ended' && ticket === id);
const commit = (team: Team, file: string) => [team.git('add', file), team.git('commit', '-qm', 'Ticket')];

describe.each(['up', 'down'])('with the server %s', (server) => {
  const meanwhile = async (team: Team, work: () => unknown) => {
    if (server === 'down') await team.json('down');
    await work();
    if (server === 'down') await team.json('up');
  };

  test('git clean loses no task unannounced, frees no number, and restore undoes it', async () => {
    const team = await start();
    const held = team.drop('PM01', 'DEV01', 'Throttle logins');
    await team.waitForReceipt(held);
    let sent: { id: string };
    await meanwhile(team, async () => {
      sent = await team.json('send', 'DEV01', 'Log lockouts');
      clean(team.git, '-fdx');
      expect((await team.json('send', 'PM01', 'Plan more', '--body', 'x')).id).toContain('-003-');
    });
    await expect.poll(() => notices(team)).toMatch(/2 unfinished tickets were deleted.*Throttle logins.*Log lockouts/);

    const waits = await team.command('send', { role: 'DEV01', title: 'Later' });
    writeFileSync(join(team.root, waits.file), `---\ndepends_on: ${held.id}\npriority: P3\n---\n# Later\n`);
    expect(await team.waitForReason(waits, 'dependency')).toContain('which was deleted');
    expect((await team.command('restore')).restored).toEqual([held.file, `ai_team/tasks/${sent.id}.md`]);
    await expect.poll(() => notices(team)).not.toContain('unfinished tickets');
    team.answer(held);
    await team.waitForReceipt(sent);
  });

  test('a finished task stays finished when git takes its reply, or sets its own file back', async () => {
    const team = await start();
    const [answered, marked] = ['Throttle logins', 'Log lockouts'].map((title) => team.drop('PM01', 'DEV01', title));
    commit(team, 'ai_team/tasks');
    await team.waitForReceipt(answered);
    await team.waitForReceipt(team.answer(answered));
    await team.waitForReceipt(marked);
    team.write(marked.id, '# Log lockouts\n\n## Status: DONE\n');
    await team.role('PM01').waitForPrompt('SYSTEM-to-PM01');
    expect([answered, marked].map((task) => hasEnded(team, task))).toEqual([true, true]);

    await meanwhile(team, () => team.git('stash', '-u'));
    await expect.poll(() => notices(team)).toContain('002 stays done');
    await team.waitForReceipt(team.drop('PM01', 'DEV01', 'Next'));
    expect([await stateOf(team, answered), await stateOf(team, marked)]).toEqual(['done', 'done']);
    expect(team.role('DEV01').prompts).toHaveLength(3);

    team.write(marked.id, '# Log lockouts, and their causes\n');
    await expect.poll(() => team.role('DEV01').prompts.at(-1)).toContain(marked.file);
  });
});

test('a switch to a branch without a task is reported, and the way back ends that', async () => {
  const team = await start();
  team.git('switch', '-qc', 'feature');
  const task = team.drop('PM01', 'DEV01', 'Throttle logins');
  await team.waitForReceipt(task);
  commit(team, task.file);
  team.git('switch', '-q', 'main');
  await expect.poll(() => notices(team)).toContain(task.id);
  team.git('switch', '-q', 'feature');
  await expect.poll(() => notices(team)).toBe('');
  expect(team.role('DEV01').prompts).toHaveLength(1);

  // Another task under the same name has not been delivered.
  rmSync(task.path);
  await expect.poll(() => notices(team)).toContain(task.id);
  team.write(task.id, '# Something else\n');
  await expect.poll(() => team.role('DEV01').prompts).toHaveLength(2);
});

test('an archived task that git brings back alone stays finished', async () => {
  const team = await start();
  const task = team.drop('PM01', 'DEV01', 'Throttle logins');
  commit(team, task.file);
  await team.waitForReceipt(task);
  await team.waitForReceipt(team.answer(task, 'fail'));
  await team.command('archive');
  team.git('reset', '--hard');
  clean(team.git, '-fd');
  expect(existsSync(join(team.root, 'ai_team/tasks/archive'))).toBe(false);
  await team.waitForReceipt(team.drop('PM01', 'DEV01', 'Next'));
  expect(await stateOf(team, task)).toBe('failed');
});

test("a report written over a step's ticket leaves it that step, and is checked", async () => {
  const steps = [{ id: 'build', role: 'DEV01', check: 'echo ran >> $HOME/runs' }];
  const team = await startInRepository({ roles: ['DEV01'], config: { workflows: { feature: { steps } } } });
  const request = await team.command('start', { workflow: 'feature', title: 'Throttle logins' });
  const step = await team.handed('build:');
  writeFileSync(join(team.root, step.file), '---\ntype: reply\nverdict: pass\nstatus: done\n---\n# Report\n');
  const repair = await team.handed('Repair');
  await team.command('reply', { ticket: repair.id, verdict: 'pass', body: 'Done' }, 'DEV01');
  await team.reaches(request, 'done');
  expect(readFileSync(join(team.home, 'runs'), 'utf8')).toBe('ran\n');
});

test('the notice of a deleted ticket folder goes once git has brought its tickets back', async () => {
  const team = await startInRepository({ roles: ['PM01', 'DEV01'] });
  await team.waitForReceipt(team.drop('PM01', 'DEV01', 'Throttle logins'));
  team.git('stash', '-u', '--', 'ai_team/tasks');
  await expect.poll(() => notices(team)).toContain('tasks was deleted');
  team.git('stash', 'pop');
  await expect.poll(() => notices(team)).toBe('');
});

test('a team whose config git has stashed works on, and no other is set up in its place', async () => {
  const team = await start();
  team.git('rm', '-q', '--cached', '.agentteamrc');
  team.git('commit', '-qm', 'Keep the config to myself');
  team.git('stash', '-u');
  expect((await team.json('status')).roles).toHaveLength(2);
  await team.waitForReceipt(await team.json('send', 'PM01', 'Plan more'));
  await team.json('do', 'Fix the typo');
  for (const args of [['reload'], ['add', 'QA01']]) {
    const { exitCode, stderr } = await team.cli(args);
    expect([exitCode, stderr]).toEqual([1, expect.stringContaining('.agentteamrc is gone. If `git stash`')]);
  }
  expect(existsSync(join(team.root, '.git/agentteam/.agentteamrc'))).toBe(false);

  const copies = () =>
    readdirSync(join(team.env.HOME, '.local/state/agentteam')).filter((name) => name.endsWith('.config'));
  expect(copies()).toHaveLength(1);
  expect(await team.json('down')).toEqual({ stopped: true });
  expect(copies()).toEqual([]);
  expect((await team.cli(['status'])).stderr).toContain('Run `agentteam init` first');
});

test('a role replies, and a killed server comes back, while the person is on a branch that has no config', async () => {
  const team = await start();
  const task = team.drop('PM01', 'DEV01', 'Throttle logins');
  await team.waitForReceipt(task);
  team.git('switch', '-qc', 'older');
  team.git('rm', '-q', '.agentteamrc');
  team.git('commit', '-qm', 'No config');
  const reply = (...args) =>
    team.cli(['reply', task.id, '--verdict', 'pass', ...args], { env: { AGENTTEAM_ROLE: 'DEV01' } });

  writeFileSync(join(team.root, 'report.md'), 'Throttled.');
  await team.killServer();
  expect(await reply('--body-file', 'report.md')).toMatchObject({ exitCode: 0, stderr: '' });
  await team.waitForReceipt({ id: task.id.replace('PM01-to-DEV01', 'DEV01-to-PM01') });
});
