import { setImmediate as afterInput, setTimeout as sleep } from 'node:timers/promises';

const POLL_MS = 10;

/** Waits, and then lets in what panes have printed. On a busy server a timer fires before that has been read. */
export async function pause(time: number = POLL_MS): Promise<void> {
  await sleep(time);
  await afterInput();
}

/** Waits until a condition holds, or the time is up. */
export async function until(condition: () => boolean, timeout: number): Promise<void> {
  const deadline = Date.now() + timeout;
  while (!condition() && Date.now() < deadline) await pause();
}
