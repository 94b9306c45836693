import { expect } from 'vitest';
import { filesIn, gitStateOf } from '../../git/repository.ts';
import { writeFiles } from '../../support/scratch.ts';
import { until } from '../../support/wait.ts';

export const FILES = { 'notes.txt': 'committed\n', 'staged.txt': 'committed\n' };

/** What a builder does for a task's text: each `NAME.txt=WORD` in it names a file to write, and later ones win. */
export function editsFor(text: string): Record<string, string> {
  return Object.fromEntries([...text.matchAll(/([a-z]+\.txt)=([a-z]+)/g)].map(([, file, word]) => [file, `${word}\n`]));
}

/**
 * Beside uncommitted work, has three changes built, and merges one, revises and publishes one, and cancels one. The
 * builders are the caller's, and must not answer before all three have begun. `started` is called once the team is up.
 */
export async function threeChanges(team, github, started = async () => {}) {
  const { git, root } = team;
  writeFiles(root, { 'notes.txt': 'unstaged\n', 'staged.txt': 'staged\n', 'untracked.txt': 'untracked\n' });
  git('add', 'staged.txt');
  const persons = () => ({
    files: Object.entries(filesIn(root)).filter(([path]) => !/^(?:ai_team\/|merged\.txt$)/.test(path)),
    status: git('status', '--porcelain', '-uall'),
    staged: git('diff', '--cached'),
  });
  const [before, index, first] = [persons(), gitStateOf(root).index, git('rev-parse', 'HEAD')];
  const becomes = async ({ id }, state: string) => {
    let seen = {};
    const look = async () => {
      seen = (await team.command('changes', { all: true }).catch(() => null))?.find((it) => it.id === id) ?? seen;
      return seen.state === state;
    };
    // Each step of the work gets its own share of patience.
    for (let lines = 0; !(await look()); lines = team.journal().length) {
      expect(seen.state).not.toBe('failed');
      const next = async () => (await look()) || team.journal().length > lines;
      await until(next, () => `${state}: ${JSON.stringify([seen, ...team.journal().slice(-12)], null, 1)}`, 200);
    }
    return seen;
  };

  const changes = [];
  for (const name of ['merged', 'published', 'cancelled']) {
    changes.push(await team.json('do', `Add the ${name} file\n\nWrite ${name}.txt=first`));
    if (changes.length === 1) await started();
  }
  const [merged, published, cancelled] = changes;
  for (const change of changes) await becomes(change, 'ready');
  expect(changes.map(({ branch }) => git('diff', '--name-only', first, branch))).toEqual([
    'merged.txt',
    'published.txt',
    'cancelled.txt',
  ]);
  expect([persons(), gitStateOf(root).index]).toEqual([before, index]);

  await team.json('revise', published.id, 'Make it published.txt=second');
  await team.json('merge', merged.id);
  await becomes(published, 'ready');
  await team.json('pr', published.id);
  await until(
    async () => (await team.cli(['cancel', cancelled.id])).stderr.includes('is cancelled'),
    () => 'the cancelling to hold',
  );
  for (const change of changes) await becomes(change, /Add the (\w+)/.exec(change.title)[1]);

  const log = (run, branch: string) => run('log', '--format=%s', '--name-only', `${first}..${branch}`).split(/\n+/);
  expect(log(git, 'main')).toEqual(['Add the merged file', 'merged.txt']);
  expect(log(git, cancelled.branch)).toEqual(['Add the cancelled file', 'cancelled.txt']);
  expect(github.pulls).toMatchObject([{ title: 'Add the published file', base: 'main' }]);
  const [{ head }] = github.pulls;
  expect(log(github.remote.git, head)).toEqual([
    'Make it published.txt=second',
    'published.txt',
    'Add the published file',
    'published.txt',
  ]);
  expect(github.remote.git('show', `${head}:published.txt`)).toBe('second');
  expect(github.remote.git('rev-parse', 'main')).toBe(first);
  expect([persons(), filesIn(root)['merged.txt']]).toEqual([before, expect.stringMatching(/ first\n$/)]);
}
