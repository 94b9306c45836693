// The worker's half of keeping a role's two worktrees alike. Its baseline is always the last commit that both ends
// know, so whatever differs from that is the role's own work.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Project } from '../../../config/project.ts';
import { worktreeOf } from '../../../config/schema/git.ts';
import { asOurselves, commitTree } from '../../../git/commits.ts';
import type { Repository } from '../../../git/repository.ts';
import { git } from '../../../git/run.ts';
import {
  baselineOf,
  checkOut,
  ensureWorktree,
  markBaseline,
  openWorktree,
  pointAt,
  unsavedWork,
} from '../../../git/worktree.ts';
import { repositoryOf } from '../../../team/repository.ts';
import { copiedInto, linkWorkspace } from '../../worktrees/index.ts';
import type { Update } from '../contract.ts';
import { roleOn } from './host-project.ts';

/** Holds the commit that we last had its git show. The agent may have made others since. */
const HEAD_FILE = 'agentteam-head';

interface Capture {
  commit: string;
  branch: string | null;
  head: string | null;
}

export async function existingWorktree(project: Project, role: string): Promise<Repository | null> {
  const top = worktreeOf(project.root, role);
  return existsSync(join(top, '.git')) ? openWorktree(await repositoryOf(project), top) : null;
}

/** Null if it has no worktree, or one whose update was cut short. */
export async function capture(project: Project, role: string): Promise<Capture | null> {
  const worktree = await existingWorktree(project, role);
  const baseline = worktree && (await baselineOf(worktree));
  if (!worktree || !baseline) return null;
  const file = join(worktree.gitDir, HEAD_FILE);
  const head = existsSync(file) ? readFileSync(file, 'utf8') : null;
  const { branch } = baseline;
  const work = await unsavedWork(worktree, baseline, copiedInto(worktree));
  if (!work) return { commit: baseline.commit, branch, head };
  const commit = await commitTree(asOurselves(worktree), work.tree, [baseline.commit], `The files of ${role}`);
  await markBaseline(worktree, branch, commit, work.files);
  return { commit, branch, head };
}

export async function update(project: Project, { role, captured, from, to, branch, head }: Update): Promise<boolean> {
  if (((await capture(project, role))?.commit ?? null) !== captured) return false;
  const main = await repositoryOf(project);
  const worktree = await ensureWorktree(main, worktreeOf(project.root, role));
  const before = await baselineOf(worktree);
  if (from && before) await markBaseline(worktree, before.branch, from, before.files);
  await checkOut(worktree, null, to).catch(async (error) => {
    // Or the next capture would not follow from the last.
    if (before) await markBaseline(worktree, before.branch, before.commit, before.files);
    throw error;
  });
  if (branch) await git(worktree, ['update-ref', `refs/heads/${branch}`, head]);
  await pointAt(worktree, branch, head);
  await markBaseline(worktree, branch, to);
  if (before?.branch && before.branch !== branch) await git(worktree, ['branch', '-D', before.branch], { accept: [1] });
  writeFileSync(join(worktree.gitDir, HEAD_FILE), head);
  mkdirSync(roleOn(project, role).folder, { recursive: true });
  await linkWorkspace(worktree, main);
  return true;
}
