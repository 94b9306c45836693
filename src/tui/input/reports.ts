// What we ask the person's terminal, and how it answers.
import type { Colours } from '../../terminal/queries.ts';

/** Every terminal answers this question about its status in the same words. */
export const PING = '\x1b[5n';
export const PONG = '\x1b[0n';

const COLOUR_REPORT = /^\x1b\]1([01]);rgba?:([\da-f]{1,4}\/[\da-f]{1,4}\/[\da-f]{1,4})/i;

/** The Linux console prints the commands of this kind that it does not know. */
export function knowsOsc(): boolean {
  return process.env.TERM !== 'linux';
}

export function colourQuery(): string {
  return knowsOsc() ? '\x1b]10;?\x1b\\\x1b]11;?\x1b\\' : '';
}

export function decodeColour(bytes: string): Partial<Colours> | null {
  const [, layer, colour] = COLOUR_REPORT.exec(bytes) ?? [];
  return colour ? { [layer === '0' ? 'foreground' : 'background']: `rgb:${colour}` } : null;
}

/** A terminal in mode 2031 says so when it turns dark or light. */
export function isThemeChange(bytes: string): boolean {
  return bytes.startsWith('\x1b[?997;');
}
