import { chmodSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { recorded, recorder } from '../support/recorder.ts';
import { AGENTTEAM } from '../support/sandbox.ts';
import { writeFiles } from '../support/scratch.ts';
import { openScreen } from '../support/screen.ts';
import { makeTeam, startTeam } from '../support/team.ts';

const PULL_REQUEST = '\x1b]8;;https://example.com/pull/7\x07the pull request\x1b]8;;\x07';

test('new emoji, links and a selection by clicks reach the terminal and the clipboard whole', async () => {
  const text = `A🫠B🥲C👩‍👩‍👧D\r\nsee ${PULL_REQUEST} or \x1b]8;;ssh://x\x07this\x1b]8;;\x07\r\nfailed (src/café.ts:12).\r\n`;
  const team = await startTeam({
    roles: { PM01: { agent: 'prints' } },
    config: { agents: { prints: recorder(text) } },
  });
  const pasteboard = join(team.base, 'pasteboard');
  writeFiles(team.bin, { pbcopy: `#!/bin/sh\ncat > ${pasteboard}\n` });
  chmodSync(join(team.bin, 'pbcopy'), 0o755);
  const screen = await team.attach({ env: { TERM_PROGRAM: 'Apple_Terminal' } });
  await screen.waitFor('ready PM01');

  const line = screen.terminal.buffer.active.getLine(1);
  expect([0, 1, 3, 4, 6, 9].map((x) => line.getCell(x).getChars())).toEqual(['A', '🫠', 'B', '🥲', 'C', 'D']);
  expect(Buffer.from(screen.raw(), 'latin1').toString()).toContain('👩‍👩‍👧');
  expect(screen.raw()).toContain('\x1b]8;id=pane;https://example.com/pull/7\x1b\\the pull request');
  expect(screen.raw()).toContain('\x1b]8;;\x1b\\or this');
  expect(screen.raw()).not.toContain('ssh:');

  const word = screen.find('café');
  for (let clicks = 0; clicks < 2; clicks++) screen.click(word);
  await expect.poll(() => existsSync(pasteboard) && readFileSync(pasteboard, 'utf8')).toBe('src/café.ts:12');
  await screen.waitFor('Copied 14 characters');

  writeFiles(team.bin, { pbcopy: '#!/bin/sh\nexit 1\n' });
  for (let clicks = 0; clicks < 3; clicks++) screen.click(screen.find('pull'));
  await screen.waitFor('Not on your clipboard');
  // The second of the three clicks has copied a word.
  await expect.poll(() => screen.clipboard.at(-1)).toBe('see the pull request or this');
});

test('keys work on a Russian layout, and a mouse report that comes in parts is no Esc', async () => {
  const agents = { asks: recorder('\x1b[>1u\x1b[?1000h\x1b[?1006h'), plain: recorder('') };
  const team = await startTeam({ roles: { PM01: { agent: 'asks' }, DEV01: { agent: 'plain' } }, config: { agents } });
  const screen = await team.attach();
  await screen.waitFor(/ready PM01.*ready DEV01/s);
  let expected = '';
  const gets = (bytes: string) => {
    expected += bytes;
    return expect.poll(() => recorded(team, 'PM01')).toBe(expected);
  };

  // Ctrl with the keys of c and then b, as kitty reports them, and the keys of z and ? as text.
  screen.type('я\x1b[1089::99;5u\x1b[1080::98;5uя');
  await gets('я\x1b[99;5u');
  await screen.waitForGone('ready DEV01');
  screen.type('\x1b[27;5;1080~я');
  await screen.waitFor('ready DEV01');

  // The rest of the report is late, and a link keeps the order of what it carries.
  let late = '[<64;3;3M';
  screen.terminal.parser.registerCsiHandler({ final: 'n' }, () => {
    screen.type(late);
    late = '';
    return false;
  });
  screen.type('\x1b');
  await gets('\x1b[<64;3;2M');
  screen.type('\x1b');
  await gets('\x1b');
});

test('an agent is told of a white terminal from its start, hears of a new theme, and `up` remembers it', async () => {
  const agents = { asks: recorder('\x1b[?2031h\x1b]11;?\x07\x1b[?996n') };
  const team = makeTeam({ roles: { PM01: { agent: 'asks' } }, config: { agents } });
  const screen = openScreen({ command: AGENTTEAM, cwd: team.root, env: team.env });
  let background = 'rgb:ffff/ffff/ffff';
  const report = () => `\x1b]11;${background}\x1b\\`;
  screen.terminal.parser.registerOscHandler(11, () => {
    screen.type(report());
    return true;
  });
  await screen.waitFor('ready PM01');
  const light = `${report()}\x1b[?997;2n`;
  await expect.poll(() => recorded(team, 'PM01')).toBe(light);

  background = 'rgb:1e1e/1e1e/1e1e';
  screen.type('\x1b[?997;1n');
  await expect.poll(() => recorded(team, 'PM01')).toBe(`${light}\x1b[?997;1n`);

  await expect.poll(() => readFileSync(join(team.home, '.local/state/agentteam/colours.json'), 'utf8')).toContain('1e');
  await team.json('down');
  // As in a project that has never had a screen.
  rmSync(join(team.root, 'ai_team/patrol_logs/layout.json'));
  await team.json('up');
  await expect.poll(() => recorded(team, 'PM01')).toBe(`${light}\x1b[?997;1n${report()}\x1b[?997;1n`);
});

test('`restart` gives an agent the variables of its shell, and the agent keeps them', async () => {
  const team = await startTeam({ roles: { PM01: { env: { FIXED: 'config' } } } });
  const role = team.role('PM01');
  const startNumber = async (count: number) => {
    await expect.poll(() => role.values('env').length, { timeout: 20_000 }).toBe(count);
    return role.values('env').at(-1);
  };
  await startNumber(1);
  const env = { NEW_KEY: 'a secret', FIXED: 'shell', PATH: '/opt/new', CLAUDECODE: '1' };
  expect((await team.cli(['restart', 'PM01'], { env })).stderr).toBe('');
  const given = await startNumber(2);
  expect(given).toMatchObject({ NEW_KEY: 'a secret', FIXED: 'config' });
  expect(given.PATH).toContain(`:/opt/new:${team.env.PATH}`);
  expect(given.CLAUDECODE).toBeUndefined();

  await team.killServer();
  await team.command('restart', { role: 'PM01' });
  expect((await startNumber(3)).NEW_KEY).toBe('a secret');
  expect(JSON.stringify(team.journal())).not.toContain('a secret');
});
