import { existsSync, readFileSync } from 'node:fs';
import { inert } from '../../../support/text.ts';

/** The progress file, ending with an entry. One with the same heading is replaced, so this is safe to repeat. */
export function withEntry(path: string, heading: string, text: string): Buffer {
  const old = existsSync(path) ? readFileSync(path) : Buffer.alloc(0);
  const newline = old.includes('\r\n') ? '\r\n' : '\n';
  const entry = `\n## ${inert(heading)}\n\n${inert(text)}\n`.replaceAll('\n', newline);
  const repeated = old.lastIndexOf(`${newline}## ${inert(heading)}${newline}`);
  const kept = repeated < 0 ? old : old.subarray(0, repeated);
  const unended = kept.length > 0 && kept.at(-1) !== 0x0a;
  return Buffer.concat([kept, Buffer.from(unended ? newline + entry : entry)]);
}
