import * as z from 'zod';
import { commandToSend, describeSending, type Review } from '../api/review.ts';
import { requireCommand } from '../commands/table.ts';
import type { Change } from '../features/changes/index.ts';
import { UsageError } from '../support/errors.ts';
import type { Feed } from './feed.ts';

/** Does what a button asks, and says what came of it. */
type Action = (given: unknown, feed: Feed) => Promise<string>;

/** The commands that a button runs as they are. */
const COMMANDS = [
  ...['approve', 'reject', 'merge', 'pr', 'cancel'],
  ...['pause', 'resume', 'restart', 'dialog-answer'],
  ...['dismiss', 'mark-read', 'release'],
];

export const ACTIONS: Record<string, Action> = {
  ...Object.fromEntries(COMMANDS.map((name) => [name, runCommand(name)])),
  start,
  answer,
  comment,
  'send-back': sendBack,
};

const words = (missing: string): z.ZodString => z.string(missing).regex(/\S/, missing);

function runCommand(name: string): Action {
  return async (given, feed) => requireCommand(name).print?.(await feed.run(name, given)) ?? '';
}

async function start(given: unknown, feed: Feed): Promise<string> {
  const input = parse(given, { text: words('Say what you want.'), workflow: z.string().optional() });
  const { seq, title, notes } = await feed.run<Change & { notes: string[] }>('do', input);
  return [`Started ${seq}: ${title}`, ...notes].join('\n');
}

async function answer(given: unknown, feed: Feed): Promise<string> {
  const body = words('Write your answer first.');
  await feed.run('reply', parse(given, { ticket: z.string(), body, verdict: z.string().optional() }));
  return 'Sent your answer.';
}

/** Keeps a comment on a line with the terminal's own, or deletes it if it has no text. */
async function comment(given: unknown, feed: Feed): Promise<string> {
  const shape = { ticket: z.string(), place: z.looseObject({}), text: z.string().default('') };
  const { ticket, place, text } = parse(given, shape);
  await feed.run('review-edit', { ticket, comments: [{ ...place, text }] });
  return text.trim() ? 'Saved. Nobody gets it until you send the work back.' : 'There is no comment there now.';
}

/** `span` is the work that the person read, with which the next review is compared. */
async function sendBack(given: unknown, feed: Feed): Promise<string> {
  const { text, to, span, ...request } = parse(given, {
    reference: z.string(),
    thread: z.boolean(),
    span: z.looseObject({}).nullable(),
    text: z.string().default(''),
    to: z.string().optional(),
  });
  const review = await feed.run<Review>('review-read', request);
  const saved = review.draft.comments;
  const comments = text.trim() ? [{ id: '', path: null, lines: '', quote: [], text }, ...saved] : saved;
  if (comments.length === 0) throw new UsageError('Say what to alter, so that the work can be put right.');
  await feed.run(...commandToSend(review, comments, to));
  const sent = saved.map((it) => ({ ...it, text: '' }));
  await feed.run('review-edit', { ticket: review.ticket, comments: sent, reviewed: span ?? undefined });
  return describeSending(review, comments);
}

function parse<Shape extends z.ZodRawShape>(given: unknown, shape: Shape): z.output<z.ZodObject<Shape>> {
  const parsed = z.object(shape).safeParse(given);
  if (parsed.success) return parsed.data;
  throw new UsageError(parsed.error.issues.map(({ message }) => message).join('\n'));
}
