import { createHash } from 'node:crypto';
import {
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { worktreeOf } from '../../src/config/schema/git.ts';
import { gitIn } from '../git/repository.ts';
import { playingRoles } from '../git/team.ts';
import { ticketBoard } from '../support/play.ts';
import { makeTeam } from '../support/team.ts';
import { ARCHIVE, CONFIG } from '../upgrade/project.ts';

/** Unpacks the stored project, with the paths in it changed as if it had always been here. */
async function unpack() {
  const team = makeTeam({ roles: [], files: { '.agentteamrc': CONFIG } });
  await execa('tar', ['-xzf', ARCHIVE], { cwd: team.base });
  const worktrees = join(team.home, '.local/share/agentteam/worktrees');
  const [oldName] = readdirSync(worktrees);
  const newName = basename(dirname(worktreeOf(team.root, 'DEV01')));
  renameSync(join(worktrees, oldName), join(worktrees, newName));
  const oldBase = dirname(team.journal().find(({ type }) => type === 'up').root);
  const moved = (text: string) => text.replaceAll(oldBase, team.base).replaceAll(oldName, newName);
  const visit = (path: string): void => {
    const stats = lstatSync(path);
    if (stats.isDirectory()) for (const name of readdirSync(path)) visit(join(path, name));
    else if (stats.isSymbolicLink()) {
      const target = moved(readlinkSync(path));
      rmSync(path);
      symlinkSync(target, path);
    } else if (readFileSync(path, 'latin1').includes(oldBase)) {
      writeFileSync(path, moved(readFileSync(path, 'latin1')), 'latin1');
    }
  };
  for (const folder of [team.root, team.home]) visit(folder);
  // Version 0.1 names a ref after each worktree's path.
  const refOf = (path: string) =>
    join(team.root, '.git/refs/agentteam/worktrees', createHash('sha256').update(path).digest('hex').slice(0, 16));
  for (const role of readdirSync(join(worktrees, newName))) {
    const path = join(worktrees, newName, role);
    renameSync(refOf(path.replace(team.base, oldBase).replace(newName, oldName)), refOf(path));
  }
  return playingRoles(team);
}

test('a project that version 0.1 left in the middle of a run goes on to its end', async () => {
  const team = await unpack();
  const git = gitIn(team.root);
  const files = ticketBoard(team);
  const before = team.journal();
  await team.json('up');
  const run = team.cli(['run']);

  await team.role('DEV01').waitForPrompt('Resuming');
  expect(team.read('src/polish-b.txt', 'DEV01')).toBe('half\n');
  for (const step of ['polish: b', 'build: c', 'polish: c']) {
    const task = await files.given(step);
    team.edit('DEV01', { [`src/${step.replace(': ', '-')}.txt`]: `${step}\n` });
    files.reply(task);
  }
  expect(await run).toMatchObject({ exitCode: 0 });
  expect(team.role('DEV01').prompts).toHaveLength(3);
  expect(JSON.parse(git('show', 'main:feature_list.json')).map(({ passes }) => passes)).toEqual([true, true, true]);
  for (const item of 'abc') {
    for (const step of ['build', 'polish'])
      expect(git('show', `main:src/${step}-${item}.txt`)).toBe(`${step}: ${item}`);
  }

  await team.json('up');
  expect(team.role('OPS01').prompts).toEqual([]);
  const [approval] = (await team.status()).approvals;
  await team.command('approve', { id: approval.id });
  files.reply(await files.given('Deploy to staging'));
  await team.role('PM01').waitForPrompt('OPS01-to-PM01');

  await team.json('down');
  git('clean', '-fdx', '-e', '.agentteamrc');
  expect((await team.json('log')).slice(0, before.length)).toEqual(before);
});
