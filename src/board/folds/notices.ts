import type { JournalLine } from '../../journal/event.ts';
import type { Notice } from '../../journal/events/notices.ts';
import { PagedSet } from '../../support/pages.ts';

/** What the person has been told. */
export class NoticeHistory {
  readonly told = new PagedSet();
  readonly open = new Map<string, Notice & { since: number }>();

  apply(line: JournalLine): void {
    if (line.type === 'notice') {
      const { key, text, role, ticket } = line;
      this.told.add(key);
      this.open.set(key, { key, text, role, ticket, since: Date.parse(line.at) });
    } else if (line.type === 'dismissed') {
      this.open.delete(line.key);
    }
  }
}
