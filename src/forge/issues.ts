import { UsageError } from '../support/errors.ts';
import type { Comment } from './feedback.ts';
import { gh } from './gh.ts';

export interface Issue extends Omit<Comment, 'id'> {
  url: string;
  title: string;
  state: string;
  comments: Comment[];
}

/** `reference` is a number, with or without `#`, or an address. */
export async function viewIssue(folder: string, reference: string): Promise<Issue> {
  const given = /^(?:#?(\d+)|(https?:\/\/[^\s#?]+\/issues\/\d+)(?:[/#?]\S*)?)$/.exec(reference.trim());
  const name = given?.[1] ?? given?.[2];
  if (!name) throw new UsageError(`--issue takes an issue's number or address, and ${reference} is neither.`);
  const issue: Issue = JSON.parse(
    await gh(folder, ['issue', 'view', name, '--json', 'url,title,state,author,body,comments']),
  );
  // Issues and pull requests share their numbers, and gh shows either.
  if (/\/pull\/\d+$/.test(issue.url)) throw new UsageError(`${reference} is a pull request, and not an issue.`);
  return { ...issue, comments: issue.comments.filter(({ isMinimized }) => !isMinimized) };
}
