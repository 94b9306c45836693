import { oneLine } from '../support/text.ts';
import type { JournalLine } from './event.ts';

/** Fields that matter to the server and not to a reader. */
const QUIET = new Set([
  'v',
  'at',
  'type',
  'mark',
  'submit',
  'offer',
  'key',
  'digest',
  'proof',
  'fields',
  'early',
  'prompt',
  'root',
  'folder',
  'conversation',
  'configured',
  'turn',
  'news',
  'hook',
]);
/** Fields whose values speak for themselves. */
const BARE = new Set(['role', 'ticket', 'tickets', 'id', 'text', 'cause', 'receipt']);

/** An event as one line of text, in local time. It needs no knowledge of the event's type. */
export function describeLine(line: JournalLine): string {
  const time = new Date(line.at).toLocaleString('sv');
  return `${time}  ${oneLine(line.type).padEnd(10)} ${oneLine(describe(line))}`.trimEnd();
}

function describe(value: unknown): string {
  if (Array.isArray(value)) return value.map(describe).join(', ');
  if (typeof value !== 'object' || value === null) return String(value);
  return Object.entries(value)
    .filter(([key, field]) => !QUIET.has(key) && field !== null)
    .map(([key, field]) => [key, describe(field)] as const)
    .map(([key, text]) => (BARE.has(key) || text === '' ? text : `${key}=${text}`))
    .join(' ');
}
