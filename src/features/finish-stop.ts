import { removeConfigCopy, savedConfigCopy } from '../api/config-copy.ts';
import { runtimeFile } from '../api/runtime.ts';
import { WorkingSet } from '../board/working-set.ts';
import { type Project, readProject, requireConfigFile } from '../config/project.ts';
import { JournalWriter } from '../journal/journal.ts';
import { placeJournal } from '../journal/location.ts';
import { UserError } from '../support/errors.ts';
import { FileLock } from '../support/file-lock.ts';
import { FEATURES } from './all.ts';

/**
 * Journals what a server should have as its team stopped, since it may have been dead, stuck or only starting just then.
 * The agents must have ended. It writes nothing if nothing is owed.
 */
export async function finishStop(root: string): Promise<void> {
  const lock = FileLock.take(runtimeFile(root, 'srv'));
  // The team has been started again.
  if (!lock) return;
  try {
    const project = lastProject(root);
    if (!project) return;
    const { workspace, roles } = project;
    const state = { project, ...new WorkingSet(workspace, FEATURES).read(roles.map(({ id }) => id)) };
    const owed = (await Promise.all(FEATURES.map(({ owedAtStop }) => owedAtStop?.(state) ?? []))).flat();
    if (owed.length > 0) new JournalWriter(() => placeJournal(workspace)).append(owed);
    removeConfigCopy(root);
  } finally {
    lock.release();
  }
}

/** A server that did not stop in order has left its copy of the config. That serves even if the file has a mistake. */
function lastProject(root: string): Project | null {
  const copy = savedConfigCopy(root);
  try {
    return readProject(root, copy ?? requireConfigFile(root), FEATURES);
  } catch (error) {
    if (copy || !(error instanceof UserError)) throw error;
    return null;
  }
}
