/** Consecutive items, as many to a group as fit. One that is too large is a group of its own. */
export function packed<T>(items: T[], sizeOf: (item: T) => number, mostSize: number, mostItems = Infinity): T[][] {
  const groups: T[][] = [];
  let room = 0;
  for (const item of items) {
    const size = sizeOf(item);
    const last = groups.at(-1);
    const fits = last && size <= room && last.length < mostItems;
    if (fits) last.push(item);
    else groups.push([item]);
    room = (fits ? room : mostSize) - size;
  }
  return groups;
}
