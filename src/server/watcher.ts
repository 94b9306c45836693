import { mkdirSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { watch } from 'chokidar';
import { logFault } from '../support/log.ts';
import { placeOf, type Workspace } from '../tickets/workspace.ts';

/** Events are only hints, and some file systems send none, so the folder is also looked at this often. */
const SLOW_TICK_MS = 3000;

/** Calls `hint` with each path that may have changed, and with none on a slow tick. Returns the way to stop. */
export function watchTickets({ root, tasks }: Workspace, hint: (path?: string) => void): () => Promise<void> {
  mkdirSync(tasks, { recursive: true });
  const isLive = (path: string): boolean => placeOf(relative(root, path)) === 'live';
  // Files are left out, as the watcher would keep a record of each. A folder's raw events name them all the same.
  const ignored = (path: string): boolean => path !== root && path !== dirname(tasks) && !isLive(path);
  const watcher = watch(root, { ignoreInitial: true, ignored })
    .on('raw', (_, name, details) => {
      const folder = (details as { watchedPath?: string }).watchedPath;
      hint(join(folder ?? tasks, name ?? ''));
    })
    .on('ready', () => hint())
    .on('error', logFault);
  const tick = setInterval(hint, SLOW_TICK_MS);
  return () => {
    clearInterval(tick);
    return watcher.close();
  };
}
