import type { Item } from './list.ts';

/** By priority, and then as the list has them. */
export function byPriority(items: Item[]): Item[] {
  return items.toSorted((a, b) => a.priority - b.priority);
}

/** The first unfinished item whose dependencies all pass, and that is neither skipped nor given up. */
export function nextItem(items: Item[], isGivenUp: (key: string) => boolean): Item | undefined {
  const done = new Set(items.filter((item) => item.done).map(({ key }) => key));
  return byPriority(items).find(
    ({ key, needs, skipped }) => !done.has(key) && !skipped && !isGivenUp(key) && needs.every((need) => done.has(need)),
  );
}
