import { closeSync, openSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import native from 'fs-native-extensions';

const RETRY_MS = 50;

/** Works while no other holder of this lock does, in any process. The kernel frees it however the process ends. */
export async function withFileLock<Result>(
  path: string,
  onWait: () => void,
  work: () => Promise<Result>,
): Promise<Result> {
  const descriptor = openSync(path, 'a');
  try {
    if (!native.tryLock(descriptor)) {
      onWait();
      while (!native.tryLock(descriptor)) await sleep(RETRY_MS);
    }
    return await work();
  } finally {
    closeSync(descriptor);
  }
}
