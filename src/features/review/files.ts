import { posix } from 'node:path';
import type { Review, ReviewFile } from '../../api/review.ts';
import { combined } from '../../git/diff.ts';
import { DIFF_LIMITS, DiffTooLarge, type FileDiff, fileDiffs } from '../../git/file-diffs.ts';
import { allExist, type Repository } from '../../git/repository.ts';
import { type Change, replay } from '../../git/trees.ts';
import type { ProjectState } from '../../routing/plan-input.ts';
import { UserError } from '../../support/errors.ts';
import { changesToShow, projectPath, repositoryOf, type Selection } from '../changes/index.ts';
import { isLockfile } from '../worktrees/index.ts';

type Files = Pick<Review, 'files' | 'notes' | 'span' | 'showing'>;

/** Where there can be no diff, as outside a repository, the reason stands in its place. */
export async function filesToReview(
  { project, history }: ProjectState,
  selection: Selection,
  reviewed: Change | null,
  all: boolean,
): Promise<Files> {
  try {
    const repository = await repositoryOf(project);
    const { changes, notes } = await changesToShow(project, repository, history, selection);
    const spans = await combined(repository, changes);
    const span = spans.length === 1 ? (spans[0] ?? null) : null;
    const since = span && reviewed && (await sinceReview(repository, reviewed, span));
    if (typeof since === 'string') notes.push(since);
    const fresh = typeof since === 'object' ? since : null;
    const files = fresh && !all ? fresh : (await Promise.all(spans.map((it) => fileDiffs(repository, it)))).flat();
    return {
      files: files.map((file) => asReviewed(repository, file)).sort(byFolder),
      notes: files.length > 0 ? notes : [],
      span,
      showing: fresh && (all ? 'all' : 'since'),
    };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const advice = error instanceof DiffTooLarge ? ` \`agentteam diff ${selection.head.ticket.seq}\` prints it.` : '';
    return { files: [], notes: [error.message + advice], span: null, showing: null };
  }
}

/** What differs from the work that was reviewed, or why that cannot be shown. */
async function sinceReview(repository: Repository, reviewed: Change, now: Change): Promise<FileDiff[] | string> {
  if (!(await allExist(repository, [reviewed.from, reviewed.to])))
    return 'Git no longer has the work that you last reviewed, so this is all of it.';
  // If it has been moved onto a newer base, what that base brought is not news.
  const before =
    reviewed.from === now.from ? { tree: reviewed.to, conflicts: [] } : await replay(repository, reviewed, now.from);
  if (before.conflicts.length > 0) return 'Conflicts have been resolved since your last review, so this is all of it.';
  const files = await fileDiffs(repository, { from: before.tree, to: now.to });
  return files.length > 0 ? files : 'Nothing has changed since your last review.';
}

function asReviewed(repository: Repository, file: FileDiff): ReviewFile {
  const [path = '', oldPath = ''] = [file.path, file.oldPath].map((it) => projectPath(repository, it));
  return { ...file, path, oldPath, folded: whyFolded(file) };
}

/** Git's order would put a folder's own files on both sides of its subfolders. */
function byFolder(a: FileDiff, b: FileDiff): number {
  return posix.dirname(a.path).localeCompare(posix.dirname(b.path), 'en');
}

function whyFolded({ path, status, binary, hunks }: FileDiff): string | null {
  if (binary) return `binary, or over ${DIFF_LIMITS.fileBytes / 1e6} MB`;
  if (isLockfile(path)) return 'lockfile';
  if (status === 'deleted') return 'deleted';
  if (hunks !== '') return null;
  return status === 'added' ? 'empty' : 'same text';
}
