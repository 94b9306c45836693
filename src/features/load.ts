import { configCopyInUse } from '../api/config-copy.ts';
import { allRecordsIn, type Records } from '../board/records.ts';
import { WorkingSet } from '../board/working-set.ts';
import { type Project, readProject, requireConfigFile } from '../config/project.ts';
import type { Hold } from '../routing/holds.ts';
import type { Workspace } from '../tickets/workspace.ts';
import { FEATURES } from './all.ts';

// The core takes the features as an argument. These pass it the real list.

export const HOLDS: Hold[] = FEATURES.flatMap(({ holds = [] }) => holds);

export function loadProject(root: string): Project {
  return readProject(root, configCopyInUse(root) ?? requireConfigFile(root), FEATURES);
}

export function readRecords(workspace: Workspace, roles: readonly string[]): Records {
  return new WorkingSet(workspace, FEATURES).read(roles);
}

/** With a board that lists every ticket. With no `roles`, the tickets say who is in the team. */
export function readAllRecords(workspace: Workspace, roles: readonly string[]): Records {
  return allRecordsIn(workspace, roles, FEATURES);
}
