import { runInNewContext } from 'node:vm';

/** Null if the work fails or takes too long. A script's timeout is the one way to stop code that never yields. */
export function withinTime<Result>(milliseconds: number, work: () => Result): Result | null {
  try {
    return runInNewContext('work()', { work }, { timeout: milliseconds });
  } catch {
    return null;
  }
}
