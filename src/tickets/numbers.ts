import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode } from '../support/errors.ts';
import { stateFolder } from './state-folder.ts';
import type { TicketName } from './ticket.ts';
import { prepareLogs, type Workspace } from './workspace.ts';

// A number is taken for good once an empty file is named after it. Writers claim one in the logs folder, which even a
// sandboxed agent can write. A second marker in the state folder outlives `git clean`.

type Numbered = Pick<TicketName, 'date' | 'seq'>;

/** Takes the day's next number. Two writers' file names differ, so only a marker can keep them apart. */
export function reserveNumber(workspace: Workspace, date: string, inUse: string[]): string {
  const [claims, lasting] = [join(workspace.logs, 'numbers'), join(stateFolder(workspace), 'numbers')];
  prepareLogs(workspace);
  mkdirSync(claims, { recursive: true });
  for (let number = inUse.reduce((most, seq) => Math.max(most, digitsOf(seq)), 0) + 1; ; number++) {
    const seq = padded(number);
    if (existsSync(join(lasting, `${date}-${seq}`))) continue;
    try {
      writeFileSync(join(claims, `${date}-${seq}`), '', { flag: 'wx' });
      return seq;
    } catch (error) {
      if (!hasCode(error, 'EEXIST')) throw error;
    }
  }
}

/** Keeps a number from being given out again, whatever becomes of its ticket. */
export function retainNumber(workspace: Workspace, { date, seq }: Numbered): void {
  const folder = join(stateFolder(workspace), 'numbers');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, `${date}-${padded(digitsOf(seq))}`), '');
}

function digitsOf(seq: string): number {
  return Number(/^\D*(\d{1,9})\D*$/.exec(seq)?.[1] ?? 0);
}

function padded(number: number): string {
  return String(number).padStart(3, '0');
}
