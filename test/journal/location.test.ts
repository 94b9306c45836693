import { appendFileSync, cpSync, readdirSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { JournalWriter, readJournal } from '../../src/journal/journal.ts';
import { placeJournal } from '../../src/journal/location.ts';
import { workspaceAt } from '../../src/tickets/workspace.ts';
import { initRepository } from '../git/repository.ts';
import { scratch, writeFiles } from '../support/scratch.ts';

const OLD = 'ai_team/patrol_logs/journal.jsonl';
const line = (role: string) => `{"v":1,"at":"2026-01-05T10:00:00Z","type":"paused","role":"${role}"}\n`;
const workspaceOf = (root: string) => workspaceAt(join(root, 'ai_team'));
const rolesIn = (root: string) => readJournal(workspaceOf(root).journal).lines.map(({ role }) => role);
const writerIn = (root: string) => new JournalWriter(() => placeJournal(workspaceOf(root)));

/** A repository in which version 0.1 has left a journal. */
function oldProject(folder = '') {
  const top = join(scratch({ 'shop/README.md': 'Shop\n' }), 'shop');
  const git = initRepository(top);
  const root = join(top, folder);
  writeFiles(root, { [OLD]: line('A'), 'ai_team/patrol_logs/.gitignore': '*\n' });
  return { top, root, git };
}

test('an old journal is read where it is, moves at the first write, and then outlives git clean', () => {
  const { root, git } = oldProject();
  expect(rolesIn(root)).toEqual(['A']);
  writerIn(root).append([{ type: 'paused', role: 'B' }]);
  expect(workspaceOf(root).journal).toBe(join(root, '.git/agentteam/ai_team/journal.jsonl'));

  git('clean', '-fdx');
  expect(rolesIn(root)).toEqual(['A', 'B']);
  writerIn(root).append([{ type: 'paused', role: 'C' }]);
  expect(readJournal(join(root, OLD)).lines).toHaveLength(3);
  expect(git('status', '--porcelain')).toBe('');
});

test('it follows a project that is moved, within its repository or out of it', () => {
  const { top, root } = oldProject('packages/a');
  placeJournal(workspaceOf(root));
  for (const [from, to] of [
    [root, join(top, 'packages/b')],
    [join(top, 'packages/b'), join(top, '../alone')],
  ]) {
    renameSync(from, to);
    placeJournal(workspaceOf(to));
    expect(rolesIn(to)).toEqual(['A']);
  }
});

test('a running writer follows the loss of .git, and a new git init', () => {
  const { root } = oldProject();
  const writer = writerIn(root);
  rmSync(join(root, '.git'), { recursive: true });
  writer.append([{ type: 'paused', role: 'B' }]);
  expect(readdirSync(root)).not.toContain('.git');
  const git = initRepository(root);
  writer.append([{ type: 'paused', role: 'C' }]);
  git('clean', '-fdx');
  expect(rolesIn(root)).toEqual(['A', 'B', 'C']);
});

test('a linked worktree has a journal of its own', () => {
  const { root, git } = oldProject();
  placeJournal(workspaceOf(root));
  const other = join(root, '../other');
  git('worktree', 'add', '--detach', other);
  writerIn(other).append([{ type: 'paused', role: 'B' }]);
  git('-C', other, 'clean', '-fdx');
  expect([rolesIn(root), rolesIn(other)]).toEqual([['A'], ['B']]);
});

test('of two journals the longer counts, and one with another history is set aside', () => {
  const { root } = oldProject();
  placeJournal(workspaceOf(root));
  const copy = join(root, '../copy');
  cpSync(root, copy, { recursive: true });
  appendFileSync(join(copy, OLD), line('B'));
  placeJournal(workspaceOf(copy));
  expect([rolesIn(root), rolesIn(copy)]).toEqual([['A'], ['A', 'B']]);

  rmSync(join(copy, OLD));
  writeFiles(copy, { [OLD]: line('X') });
  placeJournal(workspaceOf(copy));
  expect(rolesIn(copy)).toEqual(['A', 'B']);
  const { logs } = workspaceOf(copy);
  const aside = readdirSync(logs).filter((name) => name.endsWith('.old'));
  expect(aside.map((name) => readFileSync(join(logs, name), 'utf8'))).toEqual([line('X')]);
});

test('the journal takes lines while its link cannot be made, as in the middle of git clean', () => {
  const { root } = oldProject();
  const writer = writerIn(root);
  const { logs } = workspaceOf(root);
  rmSync(logs, { recursive: true });
  // Through a dangling link, each write fails as it does in a folder that has just been deleted.
  symlinkSync(join(root, 'nowhere'), logs);
  writer.append([{ type: 'paused', role: 'B' }]);
  expect(rolesIn(root)).toEqual(['A', 'B']);

  rmSync(logs);
  writer.restore();
  expect(readJournal(join(root, OLD)).lines).toHaveLength(2);
});
