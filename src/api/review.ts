// What the screen and the web page show of some work, and what the person has made of it so far.
import type { FileDiff } from '../git/file-diffs.ts';
import type { DiffLine, Range } from '../git/hunks.ts';
import type { Change as Span } from '../git/trees.ts';
import { oneLine, plural } from '../support/text.ts';
import type { Status } from './status.ts';

export interface ReviewFile extends FileDiff {
  /** Why it is folded at first, such as "lockfile". */
  folded: string | null;
}

/** A ticket's text, or part of one. */
export interface Passage {
  /** Such as "DEV01 reports". */
  label: string;
  /** In Markdown. */
  text: string;
  /** `whole` is never cut short, and `more` is shown only when asked for. */
  shown: 'whole' | 'start' | 'more';
}

export interface Review {
  /** The change's request, the task, or the first ticket of the thread. Comments are kept under this id. */
  ticket: string;
  seq: string;
  title: string;
  isChange: boolean;
  /** The commit of a change that is shown. */
  head: string | null;
  /** `steps` are those that a rejection can send the work back to. */
  approval: { id: string; ticket: string; summary: string; steps: string[] } | null;
  /** Who did the work last. */
  role: string | null;
  passages: Passage[];
  /** `passed` is null for one that has not run on this work. */
  checks: { name: string; passed: boolean | null }[];
  /** What the reader must know in order to judge it. */
  notes: string[];
  files: ReviewFile[];
  /** All of the work, which the next review can be compared with. */
  span: Span | null;
  /** Whether `files` are all of the work or what changed since the last review. Null if those are the same. */
  showing: 'all' | 'since' | null;
  draft: Draft;
}

export interface Comment {
  id: string;
  /** Null for a comment on the whole. */
  path: string | null;
  /** Such as `8`, `8-12` or `8 (removed)`. Empty for a comment on a file. */
  lines: string;
  /** The lines as the diff had them, each after its sign. */
  quote: string[];
  text: string;
}

export interface Draft {
  /** Those that have not been sent, oldest first. */
  comments: Comment[];
  /** By path, the version of each file that was marked as seen. */
  seen: [path: string, version: string][];
  /** The work as it was when comments were last sent. */
  reviewed: Span | null;
}

/** One step of a review. Clients send these, and never a whole draft, so that two of them lose nothing. */
export interface DraftEdit {
  /** Each replaces the one with its id. One with no text is deleted. */
  comments?: Comment[];
  /** A null version takes the mark away. */
  seen?: [path: string, version: string | null][];
  reviewed?: Span;
}

export type Syntax = 'keyword' | 'string' | 'comment' | 'number' | 'name' | 'type' | 'meta';

/** One version of a file, for the lines around a hunk and for syntax colour. */
export interface Source {
  lines: string[];
  /** For each line. Empty where the language is not known. */
  syntax: [...Range, Syntax][][];
}

const QUOTE = { lines: 40, characters: 300 };

/** The id of the approval or the change that has waited longest for a review. */
export function nextToReview({ inbox }: Status): string | undefined {
  const item = inbox.find(({ kind }) => kind === 'approval' || kind === 'ready');
  return item?.kind === 'approval' ? item.key : (item?.ticket ?? undefined);
}

export function versionOf({ blob, oldBlob, mode }: FileDiff): string {
  return `${mode} ${blob ?? oldBlob}`;
}

/** Where a comment on these lines of one file stands. */
export function placeOf(lines: DiffLine[]): Pick<Comment, 'lines' | 'quote'> {
  const kept = lines.filter(({ sign }) => sign !== '-').map((line) => line.new);
  const numbers = kept.length > 0 ? kept : lines.map((line) => line.old);
  const range = [...new Set([numbers[0], numbers.at(-1)])].join('-');
  const quote = lines.map(quoted);
  const half = QUOTE.lines / 2;
  return {
    lines: kept.length > 0 ? range : `${range} (removed)`,
    quote: quote.length > QUOTE.lines ? [...quote.slice(0, half), '…', ...quote.slice(-half)] : quote,
  };
}

/** The line that a comment ends at. When the file has changed since, that is the nearest with the same text. */
export function anchorOf<Line extends DiffLine>({ lines: range, quote }: Comment, lines: Line[]): Line | undefined {
  const last = quote.at(-1) ?? '';
  const number = Number(range.match(/\d+/g)?.at(-1));
  const distance = (line: Line): number => Math.abs((range.endsWith(')') ? line.old : line.new) - number);
  const isSame = (line: Line): boolean =>
    (line.sign === '-') === last.startsWith('-') && quoted(line).slice(1) === last.slice(1);
  return last ? lines.filter(isSame).sort((a, b) => distance(a) - distance(b))[0] : undefined;
}

export function labelOf({ path, lines }: Comment): string {
  return path === null ? 'On the whole' : lines ? `${path}:${lines}` : path;
}

const INSTRUCTION = 'Deal with each comment below, and say in your reply what you did about it.';

/** All the comments as the text of one task, with each place quoted. */
export function commentsAsText(comments: Comment[]): string {
  const general = comments.filter(({ path }) => path === null).map(({ text }) => text.trim());
  const placed = comments
    .filter(({ path }) => path !== null)
    .sort((a, b) => labelOf(a).localeCompare(labelOf(b), 'en', { numeric: true }))
    .map((comment) => {
      const quote = comment.quote.join('\n');
      const fence = '`'.repeat(Math.max(2, ...(quote.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
      const heading = `### ${labelOf(comment).replaceAll('\n', ' ')}`;
      return [heading, ...(quote ? [`${fence}diff\n${quote}\n${fence}`] : []), comment.text.trim()].join('\n\n');
    });
  if (placed.length === 0) return general.join('\n\n');
  // The first line becomes the subject of a commit.
  const paths = [...new Set(comments.flatMap(({ path }) => path ?? []))];
  const subject = `Address the review of ${paths.length === 1 ? oneLine(paths.join()) : `${paths.length} files`}`;
  return [...(general.length > 0 ? general : [subject]), INSTRUCTION, ...placed].join('\n\n');
}

/** A revision's text for a person or a commit, less what only its builder needs to be told. */
export function withoutInstruction(text: string): string {
  return text.replace(`${INSTRUCTION}\n\n`, '');
}

/** The command that takes the comments back: a rejection, a revision, or else a new task for whoever did the work. */
export function commandToSend(
  review: Review,
  comments: Comment[],
  step?: string,
): [name: string, input: Record<string, unknown>] {
  const { ticket, seq, title, approval, isChange, role } = review;
  const text = commentsAsText(comments);
  if (approval) return ['reject', { id: approval.id, reason: text, to: step }];
  if (isChange) return ['revise', { change: ticket, text }];
  return ['send', { role, title: `Comments on ${seq}: ${title}`, body: text }];
}

export function describeSending({ seq, approval, isChange, role }: Review, comments: Comment[]): string {
  if (approval) return `Rejected ${approval.summary}.`;
  return `Sent ${plural(comments.length, 'comment')} on ${seq}${isChange ? ' back' : ` to ${role}`}.`;
}

function quoted({ sign, text }: DiffLine): string {
  return sign + text.replace(/\r$/, '').slice(0, QUOTE.characters);
}
