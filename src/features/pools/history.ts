import type { JournalLine } from '../../journal/event.ts';
import { PagedMap } from '../../support/pages.ts';

declare module '../../journal/event.ts' {
  interface JournalEvents {
    /** The role was given a new conversation for this task. */
    pools: { type: 'freshened'; role: string; ticket: string };
  }
}

/** Enough to find the last task among the notes and replies that followed it. */
const RECENT = 50;

/** What each conversation has been about. */
export class ConversationHistory {
  /** The ids of the last tickets that each conversation was given, in order. */
  readonly recent = new PagedMap<string[]>();
  /** The conversation to which each ticket last went. */
  readonly ofTicket = new PagedMap<string>();
  /** The conversation of each role's last launch. */
  readonly launched = new Map<string, string>();

  apply(line: JournalLine): void {
    if (line.type === 'launched') this.launched.set(line.role, line.conversation ?? line.mark);
    const conversation = line.type === 'delivered' && this.launched.get(line.role);
    if (!conversation) return;
    const ids = line.tickets.map(({ id }) => id);
    this.recent.set(conversation, [...(this.recent.get(conversation) ?? []), ...ids].slice(-RECENT));
    for (const id of ids) this.ofTicket.set(id, conversation);
  }
}
