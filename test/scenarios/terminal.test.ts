import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { recorded, recorder } from '../support/recorder.ts';
import { writeFiles } from '../support/scratch.ts';
import { startTeam } from '../support/team.ts';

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
  expect(screen.clipboard.at(-1)).toBe('see the pull request or this');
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
