import type { RowChange } from './cells.ts';
import type { Emulator } from './emulator.ts';
import { catchUp, type Seen, toRow, unseen } from './rows.ts';

/** What one reader has seen of a screen. */
export class Mirror {
  #seen: Seen[] = [];
  #cols = 0;

  /** The rows that differ from those last returned. */
  changes(screen: Emulator): RowChange[] {
    const { cols, rows } = screen;
    const before = this.#seen.length === rows && this.#cols === cols ? this.#seen : [];
    const changes: RowChange[] = [];
    this.#seen = [];
    this.#cols = cols;
    for (let y = 0; y < rows; y++) {
      const line = screen.rawLine(y);
      if (!line) break;
      const from = before[y]?.line === line ? y : before.findIndex((seen) => seen.line === line);
      const seen = before[from] ?? unseen(line, cols);
      this.#seen.push(seen);
      if (catchUp(seen, cols)) changes.push([y, toRow(line, cols)]);
      else if (from !== y) changes.push([y, from]);
    }
    return changes;
  }
}
