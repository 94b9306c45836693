import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Colours } from '../terminal/queries.ts';

/** The colours of the terminal that the person last used, in any project, for a team that starts without one. */
export function savedColours(): Partial<Colours> {
  try {
    const { foreground, background } = JSON.parse(readFileSync(coloursFile(), 'utf8'));
    return {
      ...(typeof foreground === 'string' && { foreground }),
      ...(typeof background === 'string' && { background }),
    };
  } catch {
    return {};
  }
}

export function saveColours(colours: Partial<Colours>): void {
  const before = savedColours();
  const text = JSON.stringify({ ...before, ...colours });
  if (text === JSON.stringify(before)) return;
  const file = coloursFile();
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(`${file}.${process.pid}`, text);
    renameSync(`${file}.${process.pid}`, file);
  } catch {
    // The home folder may be read-only. A running team gets the colours from the client itself.
  }
}

function coloursFile(): string {
  return join(process.env.XDG_STATE_HOME || join(homedir(), '.local', 'state'), 'agentteam', 'colours.json');
}
