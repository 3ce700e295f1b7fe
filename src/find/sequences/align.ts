/** What all the lists have in common, in order: for each list, the places of those items. */
export function align(lists: string[][]): number[][] {
  const common = lists.reduce(longestCommon);
  return lists.map((list) => {
    let place = -1;
    return common.map((item) => {
      place = list.indexOf(item, place + 1);
      return place;
    });
  });
}

function longestCommon(a: string[], b: string[]): string[] {
  let row: string[][] = Array.from({ length: b.length + 1 }, () => []);
  for (const item of a) {
    const next: string[][] = [[]];
    for (const [index, other] of b.entries()) {
      const [diagonal = [], above = [], left = []] = [row[index], row[index + 1], next[index]];
      next.push(item === other ? [...diagonal, item] : above.length >= left.length ? above : left);
    }
    row = next;
  }
  return row.at(-1) ?? [];
}
