import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFileSync } from 'atomically';
import type { Draft, DraftEdit } from '../../api/review.ts';
import { messageOf, UserError } from '../../support/errors.ts';
import { stateFolder } from '../../tickets/state-folder.ts';
import type { Workspace } from '../../tickets/workspace.ts';

export function readDraft(workspace: Workspace, ticket: string): Draft {
  const file = draftFile(workspace, ticket);
  try {
    return { comments: [], seen: [], reviewed: null, ...(existsSync(file) && JSON.parse(readFileSync(file, 'utf8'))) };
  } catch (error) {
    throw new UserError(`Your comments in ${file} cannot be read. Mend or move that file. ${messageOf(error)}`);
  }
}

export function editDraft(workspace: Workspace, ticket: string, edit: DraftEdit): void {
  const before = readDraft(workspace, ticket);
  const comments = new Map([...before.comments, ...(edit.comments ?? [])].map((comment) => [comment.id, comment]));
  const seen = new Map([...before.seen, ...(edit.seen ?? [])]);
  const draft: Draft = {
    comments: [...comments.values()].filter(({ text }) => text.trim() !== ''),
    seen: [...seen].filter((mark): mark is [string, string] => mark[1] !== null),
    reviewed: edit.reviewed ?? before.reviewed,
  };
  writeFileSync(draftFile(workspace, ticket), JSON.stringify(draft));
}

/** Beside the journal, where `git clean` does not reach. */
function draftFile(workspace: Workspace, ticket: string): string {
  return join(stateFolder(workspace), 'reviews', `${encodeURIComponent(ticket)}.json`);
}
