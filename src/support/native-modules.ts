import { hasCode, messageOf } from './errors.ts';

const ON_MUSL =
  'This Node is built for musl, as on Alpine, and the native modules for terminals and file locks need glibc. ' +
  'Use a system with glibc, such as Debian or the node:slim image.';

/** An error's message, or its real cause if a native module failed to load on a system that cannot run it. */
export function explain(error: unknown): string {
  const failedToLoad =
    hasCode(error, 'ERR_DLOPEN_FAILED', 'ADDON_NOT_FOUND', 'CANNOT_LOAD') ||
    messageOf(error).startsWith('Failed to load native module');
  return failedToLoad && isMusl() ? ON_MUSL : messageOf(error);
}

function isMusl(): boolean {
  const { header } = (process.report?.getReport() ?? {}) as { header?: { glibcVersionRuntime?: string } };
  return process.platform === 'linux' && !header?.glibcVersionRuntime;
}
