import { asOurselves, commitTree } from '../../../git/commits.ts';
import type { Repository } from '../../../git/repository.ts';
import { git } from '../../../git/run.ts';
import { publicationRef } from '../change-branch.ts';
import type { Publication } from '../change-history.ts';

// Like a merge, a push is noted in a ref, which the journal follows: `pr` works with the server down.

export async function notePublication(repository: Repository, change: string, publication: Publication): Promise<void> {
  const { head } = publication;
  const note = await commitTree(asOurselves(repository), head, [head], JSON.stringify(publication));
  await git(repository, ['update-ref', publicationRef(repository, change), note]);
}

export async function readPublication(repository: Repository, change: string): Promise<Publication | null> {
  const subject = await git(repository, ['for-each-ref', '--format=%(subject)', publicationRef(repository, change)]);
  return subject ? JSON.parse(subject) : null;
}
