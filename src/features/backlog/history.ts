import type { JournalLine } from '../../journal/event.ts';
import { PagedSet } from '../../support/pages.ts';
import type { ItemClose, ItemStart, ItemVerdict, ItemWork, RunEnding, RunOrder } from './events.ts';

/** One `agentteam run`. */
export interface BacklogRun extends RunOrder {
  startedAt: number;
  ready: boolean;
  /** How many items it has passed or given up, and how many of the last of those in a row it gave up. */
  settled: number;
  failuresInARow: number;
  ending: (RunEnding & { at: number }) | null;
}

/** One try at one item, from its start until it is committed or rolled back. It may outlast its run. */
export interface Attempt extends ItemStart {
  /** From 1. */
  number: number;
  /** The ids of its tasks. The first asks for its workflow. Version 0.1 did not note them. */
  tasks: string[];
  verdict?: ItemVerdict;
  gathered?: ItemWork;
  /** Another item has been committed since it began. */
  behind?: boolean;
}

/** How an item's last try ended. */
export interface ItemResult extends ItemClose, ItemVerdict {
  tries: number;
}

/** What the journal says of the backlog. */
export class BacklogHistory {
  run: BacklogRun | null = null;
  /** The tries that are in hand, oldest first. */
  attempts: Attempt[] = [];
  /** By the item's key. */
  readonly results = new Map<string, ItemResult>();
  /** For each list, by the item's key, the change that was last built for a pull request. It outlasts its run. */
  readonly offered = new Map<string, Map<string, string>>();
  /** The requests of the tries that passed, or after which there is another. */
  readonly needsNoReading = new PagedSet();
  /** The checkpoint of what `setup` last left in the checkout. */
  prepared: string | null = null;
  failedAt = 0;

  /** The run that is under way. */
  get active(): BacklogRun | null {
    return this.run?.ending ? null : this.run;
  }

  isGivenUp(key: string): boolean {
    const result = this.results.get(key);
    return result?.final === true && result.outcome !== 'passed';
  }

  apply(line: JournalLine): void {
    const { active } = this;
    if (line.type === 'run-started') {
      this.run = { ...line, startedAt: Date.parse(line.at), ready: false, settled: 0, failuresInARow: 0, ending: null };
      if (!line.continues) this.results.clear();
    } else if (line.type === 'run-ready') {
      this.prepared = line.checkpoint;
      if (active) active.ready = true;
    } else if (line.type === 'run-ended' && active) {
      active.ending = { cause: line.cause, text: line.text, at: Date.parse(line.at) };
    } else if (line.type === 'down' && active) {
      // Only a server that died takes the run up again by itself.
      active.ending = { cause: 'stopped', text: 'The team was stopped.', at: Date.parse(line.at) };
    } else if (line.type === 'item-started') {
      const last = this.results.get(line.key);
      this.attempts = [...this.attempts, { ...line, tasks: [], number: last && !last.final ? last.tries + 1 : 1 }];
    } else if (line.type.startsWith('item-')) {
      const attempt = this.attempts.find(({ mark }) => !('mark' in line) || mark === line.mark);
      if (attempt) this.#applyTo(attempt, line);
    }
  }

  #applyTo(attempt: Attempt, line: JournalLine): void {
    if (line.type === 'item-resumed') Object.assign(attempt, { head: line.head, from: line.from });
    else if (line.type === 'item-tasks') attempt.tasks = [...attempt.tasks, ...line.tasks];
    else if (line.type === 'item-judged') attempt.verdict = line;
    else if (line.type === 'item-gathered') attempt.gathered = line;
    else if (line.type === 'item-closed' && attempt.verdict && this.run) {
      const passed = line.outcome === 'passed';
      const { overtaken } = attempt.verdict;
      this.results.set(attempt.key, { ...attempt.verdict, ...line, tries: attempt.number - (overtaken ? 1 : 0) });
      this.attempts = this.attempts.filter((other) => other !== attempt);
      if (line.offered) {
        const changes = this.offered.get(this.run.file) ?? new Map();
        this.offered.set(this.run.file, changes.set(attempt.key, attempt.verdict.ticket));
      }
      if (line.commit) for (const other of this.attempts) other.behind = true;
      if (!passed && !overtaken) this.failedAt = Date.parse(line.at);
      if (passed || !line.final) this.needsNoReading.add(attempt.verdict.ticket);
      if (!line.final) return;
      this.run.settled++;
      this.run.failuresInARow = passed ? 0 : this.run.failuresInARow + 1;
    }
  }
}
