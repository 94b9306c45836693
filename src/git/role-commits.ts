import type { Repository } from './repository.ts';
import { git } from './run.ts';
import type { Change } from './trees.ts';

// A role in the person's checkout commits under the person's name. Only the reflog can tell the two apart.

const ACTION = 'agentteam role';
const MOST_ENTRIES = 2000;

/** The environment in which git notes, in the reflog, that a role is the one who commits. */
export const MARK_ROLE_COMMITS = { GIT_REFLOG_ACTION: ACTION };

/** The commits from `since` to `head` that a role is known to have made, oldest first. Any other is the person's. */
export async function roleCommits(repository: Repository, since: string, head: string): Promise<Change[]> {
  if (since === head) return [];
  const [reflog, range] = await Promise.all([
    git(repository, ['log', '-g', `-${MOST_ENTRIES}`, '--no-show-signature', '--format=%H%x00%P%x00%gs%x00%s', 'HEAD']),
    git(repository, ['rev-list', '--first-parent', '--no-merges', '--reverse', '--parents', `${since}..${head}`]),
  ]);
  const made = new Set<string>();
  let before = '';
  for (const line of reflog.split('\n').reverse()) {
    const [commit = '', parent, entry = '', subject = ''] = line.split('\0');
    // A pull or a reset has the mark too, but not the commit's subject. Amending the person's commit leaves it theirs.
    const isCommit = entry.startsWith(`${ACTION}: `) && `${ACTION}: ${subject}`.replace(/\s+/g, ' ').startsWith(entry);
    if (isCommit && (parent === before || made.has(before))) made.add(commit);
    before = commit;
  }
  return range.split('\n').flatMap((line) => {
    const [to = '', from] = line.split(' ');
    return made.has(to) && from ? [{ from, to }] : [];
  });
}
