import { expect, test } from 'vitest';
import { recorded, recorder } from '../support/recorder.ts';
import { startTeam } from '../support/team.ts';

test('a program gets the mouse, focus, keys, pastes and colours that it asked for, and never the clipboard', async () => {
  const modes = '\x1b[?1002h\x1b[?1006h\x1b[?1004h\x1b[?2004h\x1b[?1h\x1b[>1u';
  const agents = { asks: recorder(modes, '\x1b]11;?\x07\x1b]52;c;c2VjcmV0\x07\x07'), plain: recorder('') };
  const team = await startTeam({ roles: { PM01: { agent: 'plain' }, DEV01: { agent: 'asks' } }, config: { agents } });
  const screen = await team.attach();
  await screen.waitFor(/ready PM01.*ready DEV01/s);
  let bells = 0;
  screen.terminal.onBell(() => bells++);
  let expected = '';
  const gets = (bytes: string) => {
    expected += bytes;
    return expect.poll(() => recorded(team, 'DEV01') === expected || recorded(team, 'DEV01').slice(-200)).toBe(true);
  };

  const { x, y } = screen.find('ready DEV01');
  screen.click({ x: x + 4, y: y + 2 }, { x: x + 500, y: 0 });
  await gets(`\x1b[I\x1b[<0;5;3M\x1b[<32;129;1M\x1b[<0;129;1m`);
  screen.wheel('up', { x, y });
  await gets('\x1b[<64;1;1M');
  await expect.poll(() => screen.terminal.modes.applicationCursorKeysMode).toBe(true);
  expect(screen.raw()).toContain('\x1b[>5u');
  screen.type('\x1b[13;2u\x1b[27;2;13~\x1bOA\x1b');
  await gets('\x1b[13;2u\x1b[13;2u\x1bOA\x1b');

  const paste = `\x1b[200~${'限\x02d'.repeat(209_715)}\x1b[201~`;
  screen.type(paste);
  await gets(paste);
  screen.type(`\x1b[200~${'x'.repeat(2 ** 20 + 1)}\x1b[201~`);
  await screen.waitFor('A paste may be 1 MB at most');

  screen.type('\x1b]11;rgb:ffff/fefe/fdfd\x1b\\\x05');
  await gets('\x05\x1b]11;rgb:ffff/fefe/fdfd\x1b\\');
  await screen.waitFor('C-b y copies');
  expect(screen.clipboard).toEqual([]);
  await expect.poll(() => bells).toBe(1);
  screen.type('\x1b[98;5uy');
  await expect.poll(() => screen.clipboard).toEqual(['secret']);

  screen.type('\x021\x1b[O\x1b[I\x1b[200~plain\x1b[201~');
  await gets('\x1b[O');
  await expect.poll(() => recorded(team, 'PM01')).toBe('plain');
  screen.type('\x022\x02d');
  await screen.ended();
  expect(screen.terminal.modes).toMatchObject({
    applicationCursorKeysMode: false,
    mouseTrackingMode: 'none',
    sendFocusMode: false,
  });
  expect(screen.raw().split('\x1b[>5u')).toHaveLength(screen.raw().split('\x1b[<u').length);
});
