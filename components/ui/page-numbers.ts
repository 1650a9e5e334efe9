/** At most seven places: the ends, the page with its neighbours, and `null` for each gap. */
export function pageNumbers(page: number, last: number): (number | null)[] {
  const run = (first: number, length: number): number[] => Array.from({ length }, (_, index) => first + index);
  if (last <= 7) return run(1, last);
  if (page <= 4) return [...run(1, 5), null, last];
  if (page >= last - 3) return [1, null, ...run(last - 4, 5)];
  return [1, null, ...run(page - 1, 3), null, last];
}
