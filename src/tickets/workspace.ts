import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { hasCode } from '../support/errors.ts';
import { createWhole } from '../support/files.ts';
import { stateFolder } from './state-folder.ts';

export const JOURNAL_FILE = 'journal.jsonl';

const LIFECYCLE = '_lifecycle';
const LIVE = /^(?:tasks|reports|issues|reviews|_lifecycle\/(?:inbox|active|review))$/i;
const CLOSED = /^(?:log|history|(?:tasks|reports|issues|reviews)\/_?archive|_lifecycle\/(?:done|archive))(?:\/|$)/i;
const WITHIN = /^(?:tasks|reports|issues|reviews|_lifecycle)(?:\/|$)/i;

/** Where a team keeps its files. All paths are absolute. */
export interface Workspace {
  root: string;
  /** Where new tickets go. */
  tasks: string;
  /** Where replies go. */
  replies: string;
  readonly archive: string;
  /** `fcop` names its replies REPORT, and `lifecycle` also keeps no folder for each day in its archive. */
  layout: 'plain' | 'fcop' | 'lifecycle';
  /** What is ours rather than the team's. Git ignores it, so `git clean -x` deletes it. */
  logs: string;
  /** Where the journal is at this moment. It moves when the project becomes a git checkout. */
  readonly journal: string;
}

/** What a folder means for the tickets in it. */
export type Place = 'live' | 'closed' | 'stray';

/** The workspace in a folder, in the layout that it has. */
export function workspaceAt(folder: string): Workspace {
  const root = basename(folder) === LIFECYCLE ? dirname(folder) : folder;
  const lifecycle = subfolder(root, LIFECYCLE);
  const layout = lifecycle ? 'lifecycle' : basename(root).toLowerCase() === 'fcop' ? 'fcop' : 'plain';
  const tasks = lifecycle ? join(lifecycle, 'inbox') : (subfolder(root, 'tasks') ?? join(root, 'tasks'));
  const ours = basename(root) === 'ai_team';
  const replies = subfolder(root, 'reports') ?? (layout === 'plain' ? tasks : join(root, 'reports'));
  const foreign = layout === 'fcop' || /\/docs\/agents$/i.test(root);
  const logs = join(root, 'patrol_logs');
  return {
    root,
    tasks,
    replies: ours ? tasks : replies,
    // Finding it means listing the tickets, which few commands need.
    get archive(): string {
      if (lifecycle) return join(lifecycle, 'archive');
      const existing = subfolder(tasks, 'archive') ?? subfolder(tasks, '_archive');
      return existing ?? (foreign ? join(root, 'log') : join(tasks, 'archive'));
    },
    layout,
    logs,
    get journal(): string {
      const placed = join(stateFolder({ root, logs }), JOURNAL_FILE);
      return existsSync(placed) ? placed : join(logs, JOURNAL_FILE);
    },
  };
}

/** The workspaces that a project already has, ours first. */
export function workspacesIn(project: string): Workspace[] {
  const docs = foldersIn(project).filter((path) => basename(path).toLowerCase() === 'docs');
  const roots = [
    subfolder(project, 'ai_team'),
    subfolder(project, 'fcop'),
    ...docs.map((it) => subfolder(it, 'agents')),
  ];
  return roots.flatMap((root) => (root && isWorkspace(root) ? workspaceAt(root) : []));
}

export function isWorkspace(folder: string): boolean {
  return foldersIn(folder).some((path) => placeOf(basename(path)) !== null);
}

/** What a path from the workspace's root is, in any layout. Null for a folder that holds no tickets. */
export function placeOf(folder: string): Place | null {
  if (LIVE.test(folder)) return 'live';
  if (CLOSED.test(folder)) return 'closed';
  return folder === '' || WITHIN.test(folder) ? 'stray' : null;
}

export function prepareLogs(workspace: Workspace): void {
  createWhole(join(workspace.logs, '.gitignore'), '*\n');
}

/** The folder of this name, in any letter case. */
export function subfolder(parent: string, name: string): string | undefined {
  const found = foldersIn(parent).filter((path) => basename(path).toLowerCase() === name);
  return found.find((path) => basename(path) === name) ?? found[0];
}

function foldersIn(parent: string): string[] {
  try {
    return readdirSync(parent, { withFileTypes: true })
      .filter((item) => item.isDirectory() || (item.isSymbolicLink() && isFolder(join(parent, item.name))))
      .map(({ name }) => join(parent, name));
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR', 'EACCES')) return [];
    throw error;
  }
}

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
