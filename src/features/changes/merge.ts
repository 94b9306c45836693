import type { Entry } from '../../board/entry.ts';
import type { Project } from '../../config/project.ts';
import { dropMerged, mergeIntoCurrent, requireBranch, tipOf } from '../../git/branches.ts';
import { commitsBeyond } from '../../git/commits.ts';
import type { ChangedFile } from '../../git/diff.ts';
import { UserError } from '../../support/errors.ts';
import { oneLine } from '../../support/text.ts';
import { projectPath, repositoryOf, threadBranch } from './project.ts';

export interface MergeReport {
  ticket: string;
  branch: string;
  /** The person's branch. */
  into: string;
  commit: string;
  files: ChangedFile[];
  /** The commands that passed on the result. None run if it has just the files that were checked before. */
  checked: string[];
}

/** Merges the branch of the thread that begins with `first`. Null if it has none, or no longer. */
export async function mergeBranchOf(project: Project, first: Entry, named?: string): Promise<MergeReport | null> {
  const repository = await repositoryOf(project);
  const branch = named ?? threadBranch(repository, first.thread);
  const tip = await tipOf(repository, branch);
  if (!tip) return null;
  await requireBranch(repository);
  const [oldest] = await commitsBeyond(repository, 'HEAD', tip);
  if (oldest && oldest.thread !== first.thread) {
    throw new UserError(
      `Nothing was merged: ${branch} builds on commits that the current branch lacks, such as ${oldest.commit.slice(0, 10)}. Switch to the branch on which the thread began, or take them too with \`git merge ${branch}\`.`,
    );
  }
  const message = `Merge: ${oneLine(first.ticket.title)}\n\nTicket: ${first.id}`;
  const { into, commit, files } = await mergeIntoCurrent(repository, branch, message);
  await dropMerged(repository, branch, commit);
  const shown = files.map(({ path, status }) => ({ path: projectPath(repository, path), status }));
  return { ticket: first.id, branch, into, commit, files: shown, checked: [] };
}
