import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { runtimeFile } from './runtime.ts';

// A server answers nobody until it has started, so it says what it is doing in a file.

/** Null once it has started. A full disk costs only the message. */
export function reportStart(root: string, doing: string | null): void {
  try {
    if (doing) writeFileSync(runtimeFile(root, 'step'), doing);
    else rmSync(runtimeFile(root, 'step'), { force: true });
  } catch {}
}

export function startProgress(root: string): string | null {
  try {
    return readFileSync(runtimeFile(root, 'step'), 'utf8') || null;
  } catch {
    return null;
  }
}
