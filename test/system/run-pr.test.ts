import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LIST, night } from '../features/backlog/night.ts';
import { writeHook } from '../git/repository.ts';
import { withGitHub } from '../support/github.ts';
import { writeFiles } from '../support/scratch.ts';

const PR = ['run', '--pr', '--max-attempts', '1'];

const states = async (team) => (await team.json('backlog')).items.map(({ state }) => state);

async function recapOf(team) {
  const { landed, done } = await team.json('recap');
  return { landed: landed.map(({ title }) => title), done: done.map(({ title }) => title).sort() };
}

/** A role that adds a file for its item, and marks the whole list though it was told not to. */
const build = (team, args = PR) =>
  team.work(team.cli(args), (item, { holder }) => {
    team.edit(holder, { [`${item}.txt`]: item, [LIST]: team.read(LIST).replaceAll('false', 'true') });
    return { verdict: 'pass' };
  });

test('each item gets a pull request, a dependant is stacked, and a merged one is marked', async () => {
  const items = [{ id: 'a' }, { id: 'b' }, { id: 'c', depends_on: ['a'] }, { id: 'd', depends_on: ['b', 'c'] }];
  const list = JSON.stringify(items.map((item) => ({ ...item, title: `Add ${item.id}`, passes: false })));
  const team = night({ list, isolation: 'worktree', check: 'true', files: { 'notes.txt': 'notes' } });
  const { pulls, remote } = await withGitHub(team);
  writeFiles(team.root, { 'notes.txt': 'mine' });

  const { stdout, exitCode } = await build(team, [...PR, '--jobs', '2']);
  expect(pulls.map(({ title, base }) => [title, base])).toEqual([
    ['Add a', 'main'],
    ['Add b', 'main'],
    ['Add c', 'agentteam/add-a'],
  ]);
  expect(pulls.map(({ base, head }) => remote.git('diff', '--name-only', base, head))).toEqual([
    'a.txt',
    'b.txt',
    'c.txt',
  ]);
  expect(pulls[0].body).not.toMatch(/Nobody is there|progress\.txt/);
  expect(stdout).toContain(`a passed: ${pulls[0].url}`);
  expect([exitCode, await states(team)]).toEqual([1, ['published', 'published', 'published', 'waiting']]);
  expect([team.subjects(), team.read(LIST), team.dirt()]).toEqual([[], list, ' M notes.txt\n?? progress.txt']);
  expect(await recapOf(team)).toEqual({ landed: [], done: ['Add a', 'Add b', 'Add c'] });

  const merged = remote.git('rev-parse', pulls[1].head);
  remote.git('update-ref', 'refs/heads/main', merged);
  Object.assign(pulls[1], { state: 'MERGED', mergeCommit: { oid: merged } });
  team.git('merge', '--ff-only', merged);
  // On top of c, d would lack the work of b.
  await build(team);
  expect([await states(team), pulls.length]).toEqual([['published', 'passed', 'published', 'waiting'], 3]);
  expect(JSON.parse(team.read(LIST)).map(({ passes }) => passes)).toEqual([false, true, false, false]);
  expect((await team.status()).attention.filter(({ key }) => key.startsWith('run:'))).toHaveLength(1);
  expect(await recapOf(team)).toEqual({ landed: ['Add b'], done: ['Add a', 'Add c'] });
});

test('an item whose push is refused keeps its branch, and counts once the person has pushed it', async () => {
  const team = night({ list: ['a'], isolation: 'worktree' });
  const { pulls } = await withGitHub(team);
  writeHook(team.root, 'pre-push', 'echo Not today >&2; exit 1');
  expect((await build(team)).stdout).toMatch(/a is parked\. It passed, and `agentteam pr .*Not today/);
  rmSync(join(team.root, '.git/hooks/pre-push'));
  await team.json('pr', (await team.json('backlog')).items[0].ticket);
  expect([(await build(team)).exitCode, await states(team), pulls.length]).toEqual([0, ['published'], 1]);
});

test('what stands against pull requests is said before any agent starts', async () => {
  const steps = [
    { id: 'build', role: 'DEV01' },
    { id: 'land', merge: true },
  ];
  for (const [options, cause] of [
    [{}, 'isolation: worktree'],
    [{ isolation: 'worktree' }, 'remote'],
    [{ isolation: 'worktree', config: { workflows: { feature: { steps } } } }, 'in its step land'],
  ]) {
    const team = night({ list: ['a'], ...options });
    expect([(await team.cli(PR)).stderr, team.journal()]).toEqual([expect.stringContaining(cause), []]);
  }
});
