import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { startBuilders } from '../features/changes/team.ts';
import { clean } from '../git/repository.ts';
import { startInRepository } from '../git/team.ts';
import { writeFiles } from '../support/scratch.ts';
import { until } from '../support/wait.ts';

const waitingApproval = (team, other?: { id: string }) =>
  until(
    async () => (await team.status()).approvals.find(({ id }) => id !== other?.id),
    () => `an approval: ${JSON.stringify(team.journal().slice(-8))}`,
    100,
  );

test('an approval is for one head of a change, and survives a clean merge', async () => {
  const steps = [
    { id: 'build', role: 'DEV01' },
    { id: 'land', merge: true, approve: true },
  ];
  const team = await startBuilders({
    roles: ['DEV01'],
    config: { isolation: 'worktree', workflows: { feature: { steps } } },
  });
  const request = await team.command('start', { workflow: 'feature', title: 'Throttle logins' });
  await team.build('Throttle logins', { 'a.txt': 'a\n' });
  const shown = await waitingApproval(team);

  const commit = (file: string) => {
    writeFiles(team.root, { [file]: 'more\n' });
    team.git('add', file);
    team.git('commit', '-qm', `Add ${file}`);
  };
  team.git('switch', '-q', (await team.change(request)).branch);
  commit('unseen.txt');
  team.git('switch', '-q', 'main');
  // The server may not have noticed the commit yet, and take the approval. It must not merge on that.
  await team.command('approve', { id: shown.id }).catch(() => {});
  const again = await waitingApproval(team, shown);
  expect(existsSync(join(team.root, 'a.txt'))).toBe(false);

  commit('base.txt');
  await team.command('approve', { id: again.id });
  await team.becomes(request, 'merged');
  expect([team.read('a.txt'), team.read('unseen.txt')]).toEqual(['a\n', 'more\n']);
});

describe.each(['shared', 'worktree'])('with isolation: %s', (isolation) => {
  const start = (step: object) =>
    startInRepository({
      roles: ['DEV01'],
      config: { isolation, workflows: { feature: { steps: [{ id: 'deploy', role: 'DEV01', ...step }] } } },
    });

  test('a step that the config no longer has does not lose its approval', async () => {
    const team = await start({ approve: true });
    await team.command('start', { workflow: 'feature', title: 'Go live' });
    const { ticket } = await waitingApproval(team);
    const config = join(team.root, '.agentteamrc');
    writeFileSync(config, readFileSync(config, 'utf8').replace('deploy', 'ship'));
    await team.command('reload');
    await team.waitForNotice('the config has no step deploy');
    await team.command('release', { ticket });
    await team.waitForReason({ id: ticket }, 'approval');
    expect(team.role('DEV01').prompts).toEqual([]);
  });

  test('a step whose request is deleted does not pass unchecked', async () => {
    const team = await start({ check: 'echo ran >> $HOME/runs' });
    const request = await team.command('start', { workflow: 'feature', title: 'Go live' });
    const step = await team.handed('deploy:');
    rmSync(join(team.root, request.file));
    await team.command('reply', { ticket: step.id, verdict: 'pass', body: 'Done' }, 'DEV01');
    await team.waitForNotice('was deleted, so its rules are unknown');
    await team.waitForReason(step, 'check');
    await team.command('restore');
    await team.reaches(request, 'done');
    expect(readFileSync(join(team.home, 'runs'), 'utf8')).toBe('ran\n');
  });

  test('after git clean -fdx, a new task inherits no number, approval or check', async () => {
    const team = await startInRepository({ roles: { OPS01: { approve: true } }, config: { isolation } });
    const first = await team.command('send', { role: 'OPS01', title: 'Deploy' });
    await team.command('approve', { id: (await waitingApproval(team)).id });
    await team.waitForReceipt(first);
    clean(team.git, '-fdx');
    const second = await team.json('send', 'OPS01', 'Deploy');
    expect(second.id).toContain('-002-');
    expect((await waitingApproval(team)).ticket).toBe(second.id);
    expect(team.role('OPS01').prompts).toHaveLength(1);
  });
});

test('a slow checkpoint says so, and a task that is rewritten meanwhile does not go out on its old approval', async () => {
  const files = { '.gitattributes': '*.big filter=slow\n' };
  const team = await startInRepository({ roles: { OPS01: { approve: true } }, files });
  const go = join(team.home, 'go');
  team.git('config', 'filter.slow.clean', `until [ -e ${go} ]; do sleep 0.05; done; cat`);
  writeFiles(team.root, { 'dump.big': 'data\n' });
  const task = team.drop('ADMIN', 'OPS01', 'Deploy to staging');
  const shown = await waitingApproval(team);
  await team.command('approve', { id: shown.id });
  expect(await team.waitForReason(task, 'busy')).toContain('git saves a checkpoint');

  team.write(task.id, '# Deploy to production\n');
  await waitingApproval(team, shown);
  writeFileSync(go, '');
  await team.waitForCheckpoints(2);
  expect(team.journal().filter(({ type }) => type === 'intent')).toEqual([]);
});
