import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startBuilders } from './team.ts';

test('merge counts a renamed file once, as the review does', async () => {
  const team = await startBuilders({ roles: ['DEV01'], files: { 'old.txt': 'one\ntwo\n' } });
  const change = await team.ask('Rename it');
  await team.given('Rename it');
  rmSync(join(team.folderOf('DEV01'), 'old.txt'));
  await team.build('Rename it', { 'new.txt': 'one\ntwo\n', 'other.txt': 'other\n' });
  const { branch } = await team.becomes(change, 'ready');
  expect((await team.command('review-read', { reference: change.id })).files).toHaveLength(2);

  expect((await team.cli(['merge', change.id])).stdout.split('\n')).toEqual([
    `Merged 2 files from ${branch} into main:`,
    '  renamed   old.txt → new.txt',
    '  added     other.txt',
  ]);
});
