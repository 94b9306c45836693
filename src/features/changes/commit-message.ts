import { withoutInstruction } from '../../api/review.ts';
import type { Entry } from '../../board/entry.ts';
import type { History } from '../../board/history.ts';
import { claimOf } from '../../board/rulings.ts';
import { stepMarkOf } from '../../board/system.ts';
import { inert, oneLine } from '../../support/text.ts';
import { WorkflowHistory } from '../workflows/index.ts';
import { isFromDo } from './change-branch.ts';
import { ownWords } from './pull-requests/quotes.ts';

/** Git's tools cut a longer subject short. */
const LONGEST_SUBJECT = 72;
const LONGEST_PART = 4000;

/** What a request says below this heading is left out of commits and pull requests. */
export const FOR_THE_ROLES = '## For the roles';

/** The first line of a text, or as many of its words as fit a subject. */
export function subjectOf(text: string): string {
  const line = oneLine(text.trim().split('\n')[0] ?? '');
  const characters = [...line];
  if (characters.length <= LONGEST_SUBJECT) return line;
  const cut = characters.slice(0, LONGEST_SUBJECT).join('');
  const sentence = /^.{20,}?(?=[.!?] )/.exec(cut)?.[0];
  return sentence ?? `${/^.{20,}(?= )/.exec(cut)?.[0] ?? characters.slice(0, LONGEST_SUBJECT - 1).join('')}…`;
}

/** Trailers lead from a commit to its tickets. Those of `do` are kept out of git, so they would lead nowhere. */
export function withTrailers(request: Entry, message: string, trailers = `Ticket: ${request.id}`): string {
  return isFromDo(request) ? message : `${message}\n\n${trailers}`;
}

/** The message, less its trailers, for the work of one task in a change. */
export function taskMessage(
  history: History,
  { request, task, isFirst, checks }: { request: Entry; task: Entry; isFirst: boolean; checks: string[] },
): string {
  const mark = stepMarkOf(task);
  const revisions = history.of(WorkflowHistory).revisions.get(request.id) ?? [];
  const revision = revisions.find(({ round }) => round + 1 === mark?.round);
  const report = textOf(claimOf(task));
  if (isFirst)
    return join([request.ticket.title, ...askedFor(history, request), report, testedWith(checks), closes(request)]);
  if (revision?.update) return join([`Bring up to date: ${request.ticket.title}`, report, testedWith(checks)]);
  if (!revision)
    return join([mark ? `${request.ticket.title} (${mark.step})` : task.ticket.title, report, testedWith(checks)]);
  const words = wordsOf(revision.text) || 'Act on the feedback from the pull request';
  const subject = subjectOf(words);
  const rest = words.startsWith(subject) ? words.slice(subject.length).replace(/^[.!?]/, '') : words;
  return join([subject, rest, report, testedWith(checks)]);
}

/** A whole change in a colleague's words: what was asked for, what its builders say they did, and how it was tested. */
export function changeMessage(history: History, request: Entry, builders: Entry[], checks: string[]): string {
  const reports = builders.map((task) => textOf(claimOf(task)));
  return join([request.ticket.title, ...askedFor(history, request), ...reports, testedWith(checks), closes(request)]);
}

function askedFor(history: History, request: Entry): string[] {
  const revisions = history.of(WorkflowHistory).revisions.get(request.id) ?? [];
  return [textOf(request), ...revisions.filter(({ update }) => !update).map(({ text }) => wordsOf(text))];
}

function closes({ ticket }: Entry): string {
  return typeof ticket.fields.issue === 'string' ? `Closes ${ticket.fields.issue}` : '';
}

function testedWith(checks: string[]): string {
  return checks.length > 0 ? `Tested with ${checks.map((command) => `\`${oneLine(command)}\``).join(' and ')}.` : '';
}

/** A ticket's text without its title, and without lines that name ticket files, which mean nothing to a reader. */
function textOf({ ticket }: Entry): string {
  return withPlainHeadings(
    ownWords(ticket.body.split(FOR_THE_ROLES)[0] ?? '')
      .replace(/^# .*\n*/, '')
      .replace(/^.*\b(?:TASK|REPORT)-\d{8}-.*\n?/gm, ''),
  );
}

function wordsOf(revision: string): string {
  return withPlainHeadings(ownWords(withoutInstruction(revision)));
}

/** Git takes a Markdown heading for a comment when the commit is reworded. */
function withPlainHeadings(text: string): string {
  return text.replace(/^#+ +(.*?):?$/gm, '$1:');
}

function join([subject = '', ...parts]: string[]): string {
  const paragraphs = parts.map((part) => inert(part).trim().slice(0, LONGEST_PART));
  return [...new Set([oneLine(subject), ...paragraphs])].filter(Boolean).join('\n\n');
}
