import { PING, PONG } from './reports.ts';
import { type Token, Tokenizer } from './tokenizer.ts';

/** How long an Esc waits for the rest of a sequence before we ask. Too short to feel. */
const ESCAPE_MS = 15;
/** How long we wait for a packet that is late. */
const LATE_MS = 400;
/** After this much silence, C-c is the person getting out of a paste whose end was lost. */
const STALLED_MS = 1000;
/** A mouse report that has lost its first byte. */
const MOUSE_TAIL = /^\[<\d+;\d+;\d+[Mm]/;

/**
 * Returns the handler for raw input, which passes it on as tokens.
 *
 * A lone ESC is either the Esc key, or the start of a sequence that a slow link has split. No timeout suits both, so we
 * ping the terminal. Its answer queues behind the rest of the sequence if there is one, and takes one round trip.
 */
export function tokenReader(take: (tokens: Token[]) => void, write: (bytes: string) => void): (chunk: Buffer) => void {
  const tokenizer = new Tokenizer();
  let timer: NodeJS.Timeout | undefined;
  let heardAt = 0;
  let answersPings = false;
  let gaveUpOnEscape = false;
  const after = (ms: number, act: () => void): void => {
    const since = heardAt;
    // After a busy spell timers run before input is read, and the rest may be there already.
    timer = setTimeout(() => setImmediate(() => heardAt === since && act()), ms);
  };
  const giveUp = (): void => {
    gaveUpOnEscape = tokenizer.undecided === '\x1b';
    take(tokenizer.flush());
  };
  const ping = (): void => {
    write(PING);
    after(LATE_MS, giveUp);
  };
  return (chunk) => {
    clearTimeout(timer);
    let bytes = chunk.toString('latin1');
    if (gaveUpOnEscape && MOUSE_TAIL.test(bytes)) bytes = `\x1b${bytes}`;
    gaveUpOnEscape = false;
    if (bytes === '\x03' && performance.now() - heardAt > STALLED_MS) tokenizer.abandonPaste();
    heardAt = performance.now();
    const tokens = tokenizer.feed(bytes);
    const keys = tokens.filter((token) => token.bytes !== PONG);
    answersPings ||= keys.length < tokens.length;
    take(keys);
    if (tokenizer.undecided === '\x1b') after(ESCAPE_MS, answersPings ? ping : giveUp);
    else if (tokenizer.undecided) after(LATE_MS, giveUp);
  };
}
