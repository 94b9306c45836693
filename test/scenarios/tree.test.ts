import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { startTeam } from '../support/team.ts';

test('from the tree: filter, read, timeline, edit, archive, approve and go to the pane', async () => {
  const team = await startTeam({ roles: { PM01: {}, DEV01: {}, OPS01: { approve: true } } });
  const task = team.drop('ADMIN', 'DEV01', 'Limiter \x1b]52;c;eA==\x07\x1b]0;renamed\x07');
  const deploy = team.drop('ADMIN', 'OPS01', 'Deploy');
  team.write('TASK-20260105-001-QA01-to-\x1b]52;c;eA==\x07', '# Misnamed\n');
  await team.waitForReceipt(task);
  const screen = await team.attach({ env: { EDITOR: 'echo "## Status: Done" >>' } });
  await screen.waitFor('the name holds a space');

  screen.press('C-b', 't', '/', 'role:dev', 'Enter');
  await screen.waitForGone('Deploy');
  screen.press('Enter');
  await screen.waitFor(/task ADMIN → DEV01.*Limiter ␛]52;c;eA==␇␛]0;renamed␇/s);
  screen.press('q', 't');
  await screen.waitFor(/ADMIN wrote the task\.[\s\S]*DEV01 received it\./);
  screen.press('q', 'x');
  await screen.waitFor('Nothing was archived');

  screen.press('e');
  await screen.waitFor('✓ 001 Limiter');
  expect(readFileSync(task.path, 'utf8')).toContain('## Status: Done');
  await expect.poll(async () => JSON.stringify((await team.status()).attention)).toContain('DEV01 marked');
  screen.press('x');
  await screen.waitFor('Nothing fits the filter');
  screen.press('A');
  await screen.waitFor('✓ 001 Limiter');

  screen.press('/', 'C-u', 'approval', 'Enter');
  await screen.waitFor('a review');
  screen.press('a');
  await screen.waitFor('Approve 002 Deploy');
  screen.press('y');
  await team.waitForReceipt(deploy);
  screen.press('/', 'C-u', 'deploy', 'Enter', 'p', 'hello');
  await screen.waitFor('> hello');
  screen.press('Enter');
  await team.role('OPS01').waitForPrompt('hello');

  expect(screen.clipboard).toEqual([]);
  expect(screen.raw()).not.toContain('\x1b]0;renamed');
});
