// Runs the demo in a terminal, and saves the README's pictures from its screen when the team comes to ask for approval.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import unicode11 from '@xterm/addon-unicode11';
import xterm from '@xterm/headless';
import { Pty } from '../src/terminal/pty.ts';
import { screenToSvg } from './screen-to-svg.ts';

const [COLS, ROWS] = [150, 42];

const terminal = new xterm.Terminal({ cols: COLS, rows: ROWS, allowProposedApi: true });
terminal.loadAddon(new unicode11.Unicode11Addon());
terminal.unicode.activeVersion = '11';
const command = [process.execPath, 'bin/agentteam.js', 'demo'];
// With a runtime folder of its own, the status line names none of the user's projects.
const runtime = mkdtempSync(join(tmpdir(), 'agentteam-picture-'));
const env = {
  PATH: process.env.PATH,
  LANG: 'C.UTF-8',
  TERM: 'xterm-256color',
  COLORTERM: 'truecolor',
  AGENTTEAM_RUNTIME_DIR: runtime,
};
const pty = new Pty({ command, cwd: process.cwd(), env }, COLS, ROWS, {
  output: (data) => terminal.write(data),
  exit() {
    rmSync(runtime, { recursive: true, force: true });
    process.exit();
  },
});
terminal.onData((reply) => pty.write(reply));

/** Waits for the text, and then for the rest of the screen to be drawn. */
async function waitFor(text: string): Promise<void> {
  const rows = Array.from({ length: ROWS }, (_, y) => y);
  while (!rows.some((y) => terminal.buffer.active.getLine(y)?.translateToString().includes(text))) await sleep(200);
  await sleep(1500);
}

await waitFor('your approval');
const panes = 'The agentteam demo: scripted agents in tiled panes, beside the tree of their two changes';
writeFileSync('docs/demo.svg', screenToSvg(terminal, panes));

pty.write('\x02a');
await waitFor('To approve');
pty.write("J/return 'locked'\r");
await waitFor('const failures');
pty.write('cShould a lock ever end?\r');
await waitFor('ever end?');
writeFileSync(
  'docs/review.svg',
  screenToSvg(terminal, 'The review screen: a file list, a diff and a comment on a line'),
);
await pty.end();
