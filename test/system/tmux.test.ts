import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import stringWidth from 'string-width';
import { expect, onTestFinished, test } from 'vitest';
import which from 'which';
import { recorded, recorder } from '../support/recorder.ts';
import { AGENTTEAM, REPOSITORY } from '../support/sandbox.ts';
import { writeFiles } from '../support/scratch.ts';
import { openScreen } from '../support/screen.ts';
import { startTeam } from '../support/team.ts';

test('inside tmux the prefix is pressed twice, and the mouse, pastes, copies and resizes get through', async () => {
  const agents = { asks: recorder('\x1b[>1u') };
  const team = await startTeam({ roles: { PM01: {}, DEV01: {}, QA01: { agent: 'asks' } }, config: { agents } });
  const [, advice] = /```tmux\n(.*?)```/s.exec(readFileSync(join(REPOSITORY, 'docs/ssh.md'), 'utf8'));
  // Keys come faster here than a person's, and tmux would take them for a paste.
  writeFiles(team.home, { 'tmux.conf': `${advice}set -g assume-paste-time 0\n` });
  const flags = ['-u', '-S', join(team.base, 'tmux'), '-f', join(team.home, 'tmux.conf')];
  const screen = openScreen({ command: ['tmux', ...flags, 'new', ...AGENTTEAM], cwd: team.root, env: team.env });
  onTestFinished(async () => void (await execa('tmux', [...flags, 'kill-server'], { reject: false })));
  await screen.waitFor(/agent PM01.*agent DEV01.*ready QA01.*in tmux: C-b twice/s);

  screen.press('C-b', 'C-b', '2');
  screen.type('\x1b[200~限流\x1b[201~');
  await screen.waitFor(/agent DEV01.*> 限流/s);
  screen.press('C-b', 'C-b', 'C-b', 'C-b');
  await expect.poll(() => team.role('DEV01').values('key')).toEqual(['\x02']);
  screen.press('C-b', 'C-b', '3');
  await screen.waitFor(/3 QA01 .*━/);
  screen.type('\x1b[27;2;13~');
  await expect.poll(() => recorded(team, 'QA01')).toBe('\x1b[13;2u');

  const { x, y } = screen.find('agent PM01');
  screen.click({ x, y }, { x: x + 1, y }, { x: x + 4, y });
  await expect.poll(() => screen.raw()).toMatch(new RegExp(`\x1b]52;\\w*;${btoa('agent')}`));

  screen.resize(50, 20);
  await screen.waitForGone('agent DEV01');
  await screen.waitFor('2 DEV01 idle');
  screen.press('C-b', 'C-b', 'd');
  await screen.ended();
  expect(await team.status()).toMatchObject({ roles: [{ id: 'PM01' }, { id: 'DEV01' }, { id: 'QA01' }] });
});

test('new emoji show through tmux, and so do links where tmux knows them', async () => {
  const text = 'A🫠B🥲C\r\n\x1b]8;;https://example.com/pull/7\x07the pull request\x1b]8;;\x07\r\n';
  const team = await startTeam({
    roles: { PM01: { agent: 'prints' } },
    config: { agents: { prints: recorder(text) } },
  });
  const program = which.sync('tmux');
  const flags = ['-u', '-S', join(team.base, 'tmux'), '-f', '/dev/null', '-T', 'hyperlinks'];
  const tmux = async (...args: string[]) => (await execa(program, [...flags, ...args], { reject: false })).stdout;
  const screen = openScreen({ command: [program, ...flags, 'new', ...AGENTTEAM], cwd: team.root, env: team.env });
  onTestFinished(async () => void (await tmux('kill-server')));
  await screen.waitFor('ready PM01');

  const [, emoji, link] = (await tmux('capture-pane', '-p')).split('\n');
  expect(emoji).toMatch(/^A🫠B🥲C +│/);
  expect(link).toMatch(/^the pull request +│/);
  expect(stringWidth(emoji.split('│')[0])).toBe(link.indexOf('│'));
  const knowsLinks = Number.parseFloat((await tmux('-V')).replace(/^\D+/, '')) >= 3.4;
  expect(/\x1b\]8;[^;]*;https:\/\/example\.com\/pull\/7\x1b\\the pull/.test(screen.raw())).toBe(knowsLinks);
});
