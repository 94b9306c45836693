import { setTimeout as sleep } from 'node:timers/promises';

const TIMEOUT_MS = Number(process.env.TEST_WAIT_MS ?? 40_000);

/** Waits until `probe` gives something truthy, and returns it. `describe` explains a timeout. */
export async function until<T>(probe: () => T | Promise<T>, describe: () => string, interval = 20) {
  const deadline = Date.now() + TIMEOUT_MS;
  for (;;) {
    const value = await probe();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`Timed out waiting for ${describe()}`);
    await sleep(interval);
  }
}
