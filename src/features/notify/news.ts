import { createHash } from 'node:crypto';
import type { Entry } from '../../board/entry.ts';
import { oneLine } from '../../support/text.ts';
import type { Occasion } from './config.ts';

const LONGEST_TEXT = 300;
const LONGEST_TITLE = 120;

/** One thing to tell. The `json` kind posts it as it is: fields may be added, and are never removed or changed. */
export interface News {
  /** The same for as long as the occasion is, so that a receiver can drop a repeat. */
  id: string;
  event: Occasion | 'test';
  /** One line, which names the role and the ticket. */
  text: string;
  role: string | null;
  ticket: string | null;
  title: string | null;
  /** An ISO time. */
  at: string;
}

export interface Happening {
  key: string;
  event: News['event'];
  text: string;
  role?: string;
  entry?: Entry;
  since: number;
}

export function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 12);
}

export function newsOf({ key, event, text, role, entry, since }: Happening): News {
  const said = tame(text, LONGEST_TEXT);
  const title = entry ? tame(entry.ticket.title, LONGEST_TITLE) : null;
  const named = [role && !said.includes(role) && role, entry && tame(entry.id, LONGEST_TITLE)];
  const about = [...named, title && !said.includes(title) && title].filter(Boolean).join(' · ');
  return {
    id: digest(key),
    event,
    text: about ? `${said} [${about}]` : said,
    role: role ?? null,
    ticket: entry?.id ?? null,
    title,
    at: new Date(since).toISOString(),
  };
}

/** A short line that mentions nobody: a space of no width breaks up `@channel` and Slack's `<!channel>`. */
export function tame(text: string, longest: number): string {
  const characters = [...oneLine(text.slice(0, 4 * longest))];
  const cut = characters.length > longest ? `${characters.slice(0, longest - 1).join('')}…` : characters.join('');
  return cut.replace(/@|<(?=[!#])/g, '$&\u200b');
}
