import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startInRepository } from '../../git/team.ts';

test('checks take turns on ports of their own, and one that fails on the base too says so', async () => {
  // The folder is a lock: a second check at the same time would fail to make it.
  const alone = 'mkdir "$TMPDIR/busy" && echo $AGENTTEAM_PORT >> "$TMPDIR/ports" && sleep 0.3 && rmdir "$TMPDIR/busy"';
  const check = [alone, 'test -e fixed || { echo "not ok 1 - adds"; seq 2000 | sed "s/^/ok /"; exit 1; }'];
  const team = await startInRepository({
    roles: { DEV01: { check }, DEV02: { check } },
    config: { isolation: 'worktree', limits: { checks: 1 }, copy: '*.secret' },
    files: { '.gitignore': '*.secret\n', 'a.secret': 'secret' },
  });
  const [good, bad] = [team.drop('ADMIN', 'DEV01', 'Good'), team.drop('ADMIN', 'DEV02', 'Bad')];
  for (const task of [good, bad]) await team.waitForReceipt(task);
  team.edit('DEV01', { fixed: '', '.gitignore': '' });
  for (const task of [good, bad]) team.answer(task);

  await team.reaches(good, 'done');
  expect(team.git('ls-tree', '--name-only', `agentteam/${good.id}`)).toBe('.agentteamrc\n.gitignore\nfixed');
  const repair = await team.handed('Repair');
  expect(repair.body).toMatch(
    /fails on the base \(\w{7}\) as well\. It failed: exit code 1\. Line 1 of 2001:\s+not ok 1/,
  );
  await team.waitForNotice('No work passes until that is fixed');
  expect(new Set(readFileSync(join(team.tmp, 'ports'), 'utf8').match(/\d{5}/g)).size).toBe(3);
});

test("a role's next change finds nothing that the last one left", async () => {
  const team = await startInRepository({
    roles: ['DEV01'],
    config: { isolation: 'worktree', keep: 'cache', workflows: { job: { steps: [{ id: 'build', role: 'DEV01' }] } } },
    files: { '.gitignore': 'dist\ncache\n' },
  });
  await team.command('start', { workflow: 'job', title: 'First' });
  const first = await team.handed('build: First');
  team.edit('DEV01', { 'dist/out.js': '', 'cache/x': '', 'hidden/x': '', '.gitignore': 'dist\ncache\nhidden\n' });
  team.answer(first);
  await team.command('start', { workflow: 'job', title: 'Second' });
  const second = await team.handed('build: Second');
  const present = ['dist', 'hidden', 'cache/x', second.file].map((path) =>
    existsSync(join(team.folderOf('DEV01'), path)),
  );
  expect(present).toEqual([false, false, true, true]);
});

test("a command in a role's worktree acts on the team that it belongs to", async () => {
  const config = { isolation: 'worktree' };
  const team = await startInRepository({ roles: ['DEV01'], config, files: { 'src/a.txt': 'a' } });
  await team.waitForState('DEV01', 'idle');

  const { stdout } = await team.cli(['up', '--json'], { cwd: join(team.folderOf('DEV01'), 'src') });
  expect(JSON.parse(stdout).pid).toBe((await team.json('status')).pid);
});
