import { saveColours } from '../api/saved-colours.ts';
import type { Colours } from '../terminal/queries.ts';
import { colourQuery, decodeColour, PING, PONG } from './input/reports.ts';
import { Tokenizer } from './input/tokenizer.ts';

/** Long enough for a slow link. Only a terminal that answers nothing at all makes us wait for it. */
const PATIENCE_MS = 1000;

/** Asks the terminal for its colours and saves them, so that agents which start before the first frame know them. */
export async function askColours(): Promise<void> {
  const { stdin, stdout } = process;
  const tokenizer = new Tokenizer();
  const colours: Partial<Colours> = {};
  let interrupted = false;
  stdin.setRawMode(true);
  await new Promise<void>((resolve) => {
    const finish = (): void => {
      clearTimeout(timer);
      stdin.off('data', read).setRawMode(false).pause();
      resolve();
    };
    const read = (chunk: Buffer): void => {
      const answers = tokenizer.feed(chunk.toString('latin1')).map(({ bytes }) => bytes);
      Object.assign(colours, ...answers.map(decodeColour));
      interrupted = answers.includes('\x03');
      // Answers come in order, so a terminal that has answered the ping has no more to say.
      if (interrupted || answers.includes(PONG)) finish();
    };
    const timer = setTimeout(finish, PATIENCE_MS);
    stdin.on('data', read).resume();
    stdout.write(colourQuery() + PING);
  });
  // In raw mode C-c is only a byte.
  if (interrupted) process.kill(process.pid, 'SIGINT');
  saveColours(colours);
}
