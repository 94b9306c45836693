import type { JournalLine } from '../../journal/event.ts';

/** The shell commands that the server has started and has not seen end. */
export class ShellHistory {
  /** The project that ran each, by process tag. */
  private readonly running = new Map<string, string>();

  apply(line: JournalLine): void {
    if (line.type === 'spawned') this.running.set(line.mark, line.root);
    else if (line.type === 'reaped') this.running.delete(line.mark);
  }

  /** Their process tags. A copy of a project has its journal too, and must leave the original's commands alone. */
  leftoversIn(root: string): string[] {
    return [...this.running].flatMap(([tag, owner]) => (owner === root ? tag : []));
  }
}
