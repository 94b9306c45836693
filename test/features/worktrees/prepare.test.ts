import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { removeSpareWorktree } from '../../../src/features/worktrees/index.ts';
import { filesIn } from '../../git/repository.ts';
import { scratch, writeFiles } from '../../support/scratch.ts';
import { projectWith } from './project.ts';

const namesIn = (folder: string) => Object.keys(filesIn(folder)).sort();

test('globs and .worktreeinclude copy untracked files, and none from packages', async () => {
  const { next, write } = await projectWith(
    { copy: ['.env*', 'apps/*/.env', '**/*.pem', '!**/root.pem', '[id].key', 'absent'] },
    { '.gitignore': '.env\n.env.local\n*.pem\n*.key\nnode_modules\nlocal/\n', '.env.example': 'committed' },
  );
  write({
    '.worktreeinclude': '# For every worktree\r\nlocal/\r\n!local/big\r\nnotes.txt\r\n.env\r\n',
    '.env.example': 'edited',
    ...Object.fromEntries(
      ['.env', '.env.local', 'apps/web/.env', 'certs/a b.pem', 'certs/root.pem', '[id].key', 'i.key']
        .concat(['node_modules/x/.env', 'node_modules/x/test.pem', 'local/settings', 'notes.txt'])
        .map((path) => [path, 'secret']),
    ),
  });
  const folder = await next();
  expect(namesIn(folder)).toEqual([
    '.agentteamrc',
    '.env',
    '.env.example',
    '.env.local',
    '.gitignore',
    '[id].key',
    'apps/web/.env',
    'certs/a b.pem',
    'local/settings',
  ]);
  expect(readFileSync(join(folder, '.env.example'), 'utf8')).toBe('committed');
});

test("one change's leftovers go, and setup runs again only when its lockfile or its output differs", async () => {
  const setup = 'mkdir -p deps/empty && cp package-lock.json deps/lib && echo PORT=1 >> .env';
  const { next, write, git, ran, project } = await projectWith(
    { setup, copy: ['.env*'], keep: ['**/.cache'] },
    { '.gitignore': 'deps\ndist\n.env*\n.cache\n', 'package-lock.json': 'one' },
  );
  write({ '.env': 'A=1\n', '.env.test': 'mine', '.env.old': 'old' });
  const folder = await next();
  const read = (path: string) => readFileSync(join(folder, path), 'utf8');
  const clean = namesIn(folder).filter((name) => name !== '.env.old');

  const outside = scratch({ precious: 'precious' });
  writeFiles(folder, { 'dist/a/b.js': '', 'deps/extra': '', 'deps/.cache/x': '', stray: '', '.env.test': 'edited' });
  symlinkSync(outside, join(folder, 'dist/link'));
  rmSync(join(project.root, '.env.old'));
  await next();
  expect(namesIn(folder)).toEqual([...clean, 'deps/.cache/x'].sort());
  expect([read('.env'), read('.env.test'), ran.length]).toEqual(['A=1\nPORT=1\n', 'mine', 1]);
  expect(['deps/empty', 'dist'].map((path) => existsSync(join(folder, path)))).toEqual([true, false]);
  expect(namesIn(outside)).toEqual(['precious']);

  writeFiles(folder, { 'deps/lib': 'patched' });
  await next();
  expect([read('deps/lib'), read('.env'), ran.length]).toEqual(['one', 'A=1\nPORT=1\n', 2]);

  write({ 'package-lock.json': 'two' });
  git('commit', '-qam', 'Upgrade');
  await next();
  expect([read('deps/lib'), ran.length]).toEqual(['two', 3]);

  writeFiles(folder, { 'package-lock.json': 'by the person' });
  await removeSpareWorktree(project, 'try');
  expect(existsSync(folder)).toBe(false);
  expect(git('log', '--patch', '--glob=refs/agentteam/checkpoints')).toContain('+by the person');
});

test('a setup that failed is tried again', async () => {
  const flag = join(scratch(), 'online');
  const { next, ran } = await projectWith({ setup: `test -d ${flag}` }, {});
  await expect(next()).rejects.toThrow(/The setup `test -d .*` failed: exit code 1/);
  mkdirSync(flag);
  await next();
  await next();
  expect(ran).toHaveLength(2);
});
