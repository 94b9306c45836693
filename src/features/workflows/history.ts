import type { JournalLine } from '../../journal/event.ts';
import { append } from '../../support/collections.ts';
import { PagedMap } from '../../support/pages.ts';
import type { Conclusion, Finish, Revision } from './events.ts';

/** How steps and runs ended, by the id of the run's request. */
export class WorkflowHistory {
  readonly conclusions = new PagedMap<(Conclusion & { at: string })[]>();
  readonly finished = new PagedMap<Finish>();
  readonly revisions = new Map<string, Revision[]>();

  apply(line: JournalLine): void {
    if (line.type === 'concluded') append(this.conclusions, line.run, line);
    else if (line.type === 'revised') {
      append(this.revisions, line.run, line);
      this.finished.delete(line.run);
    } else if (line.type === 'finished') this.finished.set(line.run, line);
  }
}
