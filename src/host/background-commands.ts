import { linesOf, type Screen } from '../terminal/screen.ts';

/** An agent lists what it has left running below its input box. */
const FOOTER_ROWS = 2;

/** The commands that an agent has left running, such as a long test run or a dev server. */
export class BackgroundCommands {
  /** When each was first seen. Agents show only a count, so the one that ends is taken to be the newest. */
  readonly #seenAt: number[] = [];

  /** When the newest was first seen, or null if none runs. */
  get since(): number | null {
    return this.#seenAt.at(-1) ?? null;
  }

  /** Counts them on the screen of an agent at rest, by its profile's pattern. */
  follow(pattern: string, screen: Screen, now: number): void {
    const footer = linesOf(screen)
      .filter((line) => line.trim())
      .slice(-FOOTER_ROWS);
    const match = new RegExp(pattern, 'm').exec([screen.status?.message ?? '', screen.title, ...footer].join('\n'));
    const count = match ? Math.min(Number(match[1]) || 1, 100) : 0;
    this.#seenAt.splice(count);
    while (this.#seenAt.length < count) this.#seenAt.push(now);
  }
}
