/** `Map.groupBy`, which Node 20 lacks. */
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

/** The items that share a key, the largest group first. Groups of one size keep their order. */
export function largestGroups<Item>(items: Iterable<Item>, keyOf: (item: Item) => unknown): Item[][] {
  return [...groupBy(items, keyOf).values()].sort((a, b) => b.length - a.length);
}

/** One item for each key: the last, in the place of the first. */
export function uniqueBy<Item>(items: Item[], keyOf: (item: Item) => unknown): Item[] {
  return [...new Map(items.map((item) => [keyOf(item), item])).values()];
}

/** One item for each key: the first. */
export function firstOfEach<Item>(items: Iterable<Item>, keyOf: (item: Item) => unknown): Item[] {
  return [...groupBy(items, keyOf).values()].map(([first]) => first as Item);
}
