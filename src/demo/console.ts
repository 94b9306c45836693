import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import style from 'chalk';
import { inert } from '../support/text.ts';

const WORKING = '· working…';

/** How the server reads this console: with the same rules that any user's program can have. */
export const SCREEN_RULES: Record<'input' | 'working', string> = { input: '^>(.*)$', working: `^${WORKING}$` };

/** Prints a line above the working sign. */
export function say(text: string): void {
  process.stdout.write(`\r\x1b[K${text}\n${style.dim(WORKING)}`);
}

/** A small imitation of an agent's terminal: a prompt, and a sign while it works. */
export async function converse(role: string, work: (prompt: string) => Promise<void>): Promise<void> {
  console.log(`${style.bold(role)} ${style.yellow('scripted agent')}${style.dim(', no model behind it')}\n`);
  let working = false;
  // What is typed during a turn waits unseen, and is there when the prompt comes back.
  const output = new Writable({
    write(chunk, _, done) {
      if (!working) process.stdout.write(chunk);
      done();
    },
  });
  Object.defineProperty(output, 'columns', { get: () => process.stdout.columns });
  // A narrower pane cuts the line that is being typed, until readline hears of it and draws the line again.
  process.stdout.on('resize', () => output.emit('resize'));
  const lines = createInterface({ input: process.stdin, output, terminal: true, prompt: `${style.cyan('>')} ` });
  lines.on('SIGINT', () => lines.write(null, { ctrl: true, name: 'u' }));
  lines.prompt();
  for await (const line of lines) {
    if (line.trim() !== '') {
      working = true;
      say('');
      await work(line).catch((error) => say(style.red(inert(String(error)))));
      process.stdout.write('\r\x1b[K\n');
      working = false;
    }
    lines.prompt(true);
  }
}
