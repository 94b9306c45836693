import type { JournalLine } from '../../journal/event.ts';
import { append } from '../../support/collections.ts';
import { PagedMap } from '../../support/pages.ts';
import type { BaseCheck, Check, Recheck } from './events.ts';

export class CheckHistory {
  /** Each task's checks, oldest first, by its id. */
  readonly checks = new PagedMap<Check[]>();
  /** Why each task is being checked again, until that has a result. */
  readonly rechecks = new Map<string, Recheck>();
  readonly bases = new PagedMap<BaseCheck>();

  apply(line: JournalLine): void {
    if (line.type === 'base-checked') this.bases.set(baseKey(line), line);
    if (line.type === 'recheck') this.rechecks.set(line.ticket, line);
    if (line.type === 'ended') this.rechecks.delete(line.ticket);
    if (line.type === 'cancelled') for (const id of line.tickets) this.rechecks.delete(id);
    // The same report on a task that was opened again is a new claim. Failures stay, as each has its repair.
    if (line.type === 'reopened' && this.checks.has(line.ticket))
      this.checks.set(line.ticket, this.checks.get(line.ticket)?.map((check) => ({ ...check, digest: '' })) ?? []);
    if (line.type !== 'checked') return;
    append(this.checks, line.ticket, line);
    this.rechecks.delete(line.ticket);
  }
}

export function baseKey({ commit, commands }: BaseCheck): string {
  return [commit, ...commands].join('\n');
}
