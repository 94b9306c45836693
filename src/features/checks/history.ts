import type { JournalLine } from '../../journal/event.ts';
import { append } from '../../support/collections.ts';
import type { Check } from './events.ts';

export class CheckHistory {
  /** Each task's checks, oldest first, by its id. */
  readonly checks = new Map<string, Check[]>();

  apply(line: JournalLine): void {
    if (line.type === 'checked') append(this.checks, line.ticket, line);
  }
}
