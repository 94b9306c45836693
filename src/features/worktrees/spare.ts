import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { portFor, portVariables } from '../../config/ports.ts';
import type { Project } from '../../config/project.ts';
import { worktreeOf } from '../../config/schema/git.ts';
import { keepTree } from '../../git/checkpoint.ts';
import type { Repository } from '../../git/repository.ts';
import { git } from '../../git/run.ts';
import {
  baselineOf,
  ensureWorktree,
  markBaseline,
  openWorktree,
  removeWorktree,
  unsavedWork,
} from '../../git/worktree.ts';
import { repositoryOf } from '../../team/repository.ts';
import type { RunShell } from '../../team/shell.ts';
import { copiedInto } from './preparation-file.ts';
import { prepareFor, type Workplace } from './prepare.ts';

/** No role's id begins with this. */
const SPARE_PREFIX = '_';

interface SpareRequest {
  project: Project;
  run: RunShell;
  /** Says what it is for. The caller sees to it that a name has one user at a time. */
  name: string;
  commit: string;
  /** It has this commit already, with edits that are to stay, so nothing in it is touched. */
  asItIs?: boolean;
}

/**
 * Works in a worktree that is no role's, with exactly one commit's files and what `copy` and `setup` add. It stays
 * afterwards, so that the next use of its name need not install everything again.
 */
export async function withSpareWorktree<Result>(
  { project, run, name, commit: wanted, asItIs }: SpareRequest,
  work: (place: Workplace) => Promise<Result>,
): Promise<Result> {
  const main = await repositoryOf(project);
  const worktree = await ensureWorktree(main, worktreeOf(project.root, SPARE_PREFIX + name));
  const taken = project.roles.map(({ port }) => port);
  const asPort = project.roles.some(({ pool }) => pool);
  const env = portVariables(portFor(project.root, SPARE_PREFIX + name, taken), { asPort });
  const place = { project, main, worktree, folder: join(worktree.top, main.prefix), name, env, run };
  if (asItIs) return work(place);

  const commit = await git(main, ['rev-parse', '--verify', `${wanted}^{commit}`]);
  await keepEdits(worktree);
  await git(worktree, ['checkout', '--quiet', '--force', '--detach', commit]);
  await markBaseline(worktree, null, commit);
  // Each use counts as another change, so it finds nothing of the last.
  await prepareFor(place, randomUUID());
  mkdirSync(place.folder, { recursive: true });
  return work(place);
}

export async function removeSpareWorktree(project: Project, name: string): Promise<void> {
  const top = worktreeOf(project.root, SPARE_PREFIX + name);
  if (!existsSync(top)) return;
  const main = await repositoryOf(project);
  const worktree = await openWorktree(main, top);
  await keepEdits(worktree);
  await removeWorktree(main, worktree);
}

/** The person may have edited or committed there. That stays for as long as a checkpoint does. */
async function keepEdits(worktree: Repository): Promise<void> {
  const baseline = await baselineOf(worktree);
  const work = baseline && (await unsavedWork(worktree, baseline, copiedInto(worktree)));
  if (work) await keepTree(worktree, work.tree, `Edits in ${worktree.top}`, await git(worktree, ['rev-parse', 'HEAD']));
}

/** What a worktree with this folder name is for, or null if it is a role's. */
export function spareNameOf(folder: string): string | null {
  return folder.startsWith(SPARE_PREFIX) ? folder.slice(SPARE_PREFIX.length) : null;
}

export function spareWorktreeOf({ root }: Project, name: string): string {
  return worktreeOf(root, SPARE_PREFIX + name);
}
