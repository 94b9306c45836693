import { readFileSync, writeFileSync } from 'node:fs';
import { stateFile } from './runtime.ts';
import type { Status } from './status.ts';

/** When the person last used a project's screen, and what the team had spent by then. */
export interface LastLook {
  at: number;
  tokens: number;
  dollars: number;
}

export function lastLook(root: string): LastLook | null {
  try {
    const { at, tokens, dollars } = JSON.parse(readFileSync(stateFile(root, 'seen'), 'utf8'));
    return [at, tokens, dollars].every(Number.isFinite) ? { at, tokens, dollars } : null;
  } catch {
    return null;
  }
}

export function saveLook({ project, usage }: Status): void {
  const look: LastLook = { at: Date.now(), tokens: usage.tokens?.total ?? 0, dollars: usage.cost?.dollars ?? 0 };
  try {
    writeFileSync(stateFile(project, 'seen'), JSON.stringify(look));
  } catch {
    // If the write fails, the next summary only covers more than it needs to.
  }
}
