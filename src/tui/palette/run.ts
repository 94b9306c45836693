import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { selfCommand } from '../../support/install.ts';
import { inert, oneLine } from '../../support/text.ts';
import type { Dialog } from '../dialogs/dialog.tsx';
import { pager } from '../dialogs/pager.tsx';
import { style, wrap } from '../styled-text.ts';
import { openDialog, type Ui } from '../ui.ts';

/** Of a command that never ends, such as `log -f`, this much of the latest output is kept. */
const MOST_OUTPUT = 200_000;
const REPAINT_MS = 200;

/**
 * Runs a command as the command line would, in a process of its own, and shows its output as it comes.
 * Closing the output interrupts it. Returns its answer if that is short enough for the status line.
 */
export async function runCommand(ui: Ui, args: string[]): Promise<string | undefined> {
  const title = `agentteam ${args.join(' ')}`;
  let output = '';
  let state = ' (running; Esc interrupts)';
  let revision = 0;
  let painted = 0;
  let interrupt = (): void => {};
  let shown: Dialog | null = null;
  const render = (width: number): string[] =>
    wrap(inert(output.trimEnd()) + style.dim(state), width, { keepIndent: true });
  const show = (inner: Dialog): Dialog => {
    shown = {
      ...inner,
      onKey(key) {
        const next = inner.onKey(key);
        if (!next) interrupt();
        return next && show(next);
      },
    };
    return shown;
  };
  const isOpen = (): boolean => ui.store.getState().dialog === shown;
  const repaint = (): void => {
    painted = revision;
    if (!shown || !isOpen()) return;
    // Only a dialog that is another object is drawn again.
    shown = { ...shown };
    openDialog(ui, shown);
  };
  openDialog(ui, show(pager({ title, render, revision: () => revision })));

  const { project } = ui.store.getState().snapshot.status;
  const [node, script] = selfCommand;
  const env = { ...process.env, AGENTTEAM_PROJECT: project };
  // Not execa, which every attach would have to load, and whose cleanup does not work outside the main thread.
  const child = spawn(node, [script, ...args], { cwd: project, env, stdio: ['ignore', 'pipe', 'pipe'] });
  ui.endWithClient(child);
  interrupt = () => void child.kill('SIGINT');
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text) => {
      output = (output + text).slice(-MOST_OUTPUT);
      revision++;
    });
  }
  const timer = setInterval(() => revision !== painted && repaint(), REPAINT_MS);
  const [exitCode] = await once(child, 'close').finally(() => clearInterval(timer));
  const failed = exitCode !== 0;
  state = '';
  revision++;

  const answer = output.trim() || (failed ? 'It failed.' : 'Done.');
  const short = !answer.includes('\n') && answer.length < ui.store.getState().size.cols;
  if (!isOpen()) return undefined;
  if (!short) return void repaint();
  ui.store.setState({ dialog: null });
  if (failed) throw new Error(oneLine(answer));
  return answer;
}
