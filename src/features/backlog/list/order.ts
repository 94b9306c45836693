import type { Item } from './list.ts';

/** By priority, and then as the list has them. */
export function byPriority(items: Item[]): Item[] {
  return items.toSorted((a, b) => a.priority - b.priority);
}

/** The first unfinished item that is neither skipped nor taken, and whose dependencies all pass, or will do as they are. */
export function nextItem(
  items: Item[],
  isTaken: (key: string) => boolean,
  willDo: (unmarked: string[]) => boolean = () => false,
): Item | undefined {
  const done = new Set(items.filter((item) => item.done).map(({ key }) => key));
  return byPriority(items).find(({ key, needs, skipped }) => {
    if (done.has(key) || skipped || isTaken(key)) return false;
    const unmarked = needs.filter((need) => !done.has(need));
    return unmarked.length === 0 || willDo(unmarked);
  });
}
