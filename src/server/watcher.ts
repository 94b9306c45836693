import { mkdirSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { FSWatcher } from 'chokidar';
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
  const watcher = new FSWatcher({ ignoreInitial: true, ignored });
  // Chokidar would look at every file in a folder before it ignores them, which takes seconds in a large one.
  const scan = watcher.createScanStream.bind(watcher);
  watcher.createScanStream = (folder, options) => (isLive(folder) ? undefined : scan(folder, options));
  watcher
    .add(root)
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
