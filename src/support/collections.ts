export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export function append<Key, Item>(
  lists: { get(key: Key): Item[] | undefined; set(key: Key, list: Item[]): void },
  key: Key,
  item: Item,
): void {
  lists.set(key, [...(lists.get(key) ?? []), item]);
}
