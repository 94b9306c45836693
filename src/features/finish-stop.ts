import { removeConfigCopy, savedConfigCopy } from '../api/config-copy.ts';
import { runtimeFile } from '../api/runtime.ts';
import { type Project, readProject, requireConfigFile, roleIds } from '../config/project.ts';
import type { JournalEvent } from '../journal/event.ts';
import { JournalWriter } from '../journal/journal.ts';
import { placeJournal } from '../journal/location.ts';
import type { ProjectState } from '../routing/plan-input.ts';
import { FileLock } from '../support/file-lock.ts';
import { FEATURES } from './all.ts';
import { readRecords } from './load.ts';

export async function eventsAfterStop(state: ProjectState): Promise<JournalEvent[]> {
  return (await Promise.all(FEATURES.map(({ afterStop }) => afterStop?.(state) ?? []))).flat();
}

/**
 * Journals what a server should have as its team stopped, since it may have been dead, slow or only starting just then.
 * The agents must have ended. It writes nothing if nothing is owed.
 */
export async function finishStop(root: string): Promise<void> {
  const lock = FileLock.take(runtimeFile(root, 'srv'));
  // The team has been started again.
  if (!lock) return;
  try {
    const project = readableProject(root);
    if (!project) return;
    const { workspace } = project;
    const owed = await eventsAfterStop({ project, ...readRecords(workspace, roleIds(project)) });
    if (owed.length > 0) new JournalWriter(() => placeJournal(workspace)).append(owed);
    removeConfigCopy(root);
  } finally {
    lock.release();
  }
}

/** A server that did not finish stopping has left its copy of the config, which serves even if the file is broken or gone. */
export function lastProject(root: string): Project {
  return readProject(root, savedConfigCopy(root) ?? requireConfigFile(root), FEATURES);
}

/** Null if the config cannot be read after a stop that was finished. */
function readableProject(root: string): Project | null {
  try {
    return lastProject(root);
  } catch (error) {
    if (savedConfigCopy(root)) throw error;
    return null;
  }
}
