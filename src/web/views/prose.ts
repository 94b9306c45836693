import type { Entry } from '../../board/entry.ts';
import { findTicket } from '../../board/lookup.ts';
import type { PageState } from '../feed.ts';
import { markdown } from '../markdown.ts';
import type { Html } from './parts.ts';

/** Markdown that is from, or about, a ticket. A number with no date means that of the ticket's own day, if it can. */
export function prose(text: string, { ticket }: Entry, { records: { board } }: PageState): Html {
  return markdown(text, (mention) => {
    const sameDay = /^\d+$/.test(mention) ? findTicket(board, `${ticket.date}-${mention}`) : undefined;
    return (sameDay ?? findTicket(board, mention))?.id;
  });
}

/** A ticket's text, without a heading that only repeats its task's title. */
export function bodyView(entry: Entry, state: PageState): Html {
  const { title } = (entry.replyTo ?? entry).ticket;
  const text = entry.ticket.body.replace(/^\s*# +(.*)\n?/, (line, heading: string) =>
    [title, `Re: ${title}`].includes(heading.trim()) ? '' : line,
  );
  return prose(text, entry, state);
}
