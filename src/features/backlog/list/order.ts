import type { Item } from './list.ts';

/** By priority, and then as the list has them. */
export function byPriority(items: Item[]): Item[] {
  return items.toSorted((a, b) => a.priority - b.priority);
}

/** The first unfinished item that is neither skipped nor taken, and whose dependencies all pass, unless it `canStack`. */
export function nextItem(
  items: Item[],
  isTaken: (key: string) => boolean,
  canStack: (item: Item) => boolean = () => false,
): Item | undefined {
  const done = new Set(items.filter((item) => item.done).map(({ key }) => key));
  return byPriority(items).find((item) => {
    if (item.done || item.skipped || isTaken(item.key)) return false;
    return item.needs.every((need) => done.has(need)) || canStack(item);
  });
}
