import type { Filter } from "./bind";
import type { Place } from "./syntax";

const MAX_MARKS = 50;

/** The lower-case texts that a filter looks for, by column. What it excludes is left out. */
export function soughtTexts(filter: Filter | null, sought = new Map<string, string[]>()): Map<string, string[]> {
  if (filter?.kind === "and" || filter?.kind === "or") for (const part of filter.parts) soughtTexts(part, sought);
  if (filter?.kind === "like") {
    const pieces = filter.pieces.filter(Boolean).map((piece) => piece.toLowerCase());
    sought.set(filter.column.name, [...(sought.get(filter.column.name) ?? []), ...pieces]);
  }
  return sought;
}

/** The places in a text that hold one of the sought texts, in order and without overlaps. */
export function placesOf(text: string, sought: readonly string[]): Place[] {
  // İ grows when it is lowered, which would shift every later place.
  const folded = text.replaceAll("İ", "i").toLowerCase();
  const places: Place[] = [];
  for (let from = 0; places.length < MAX_MARKS;) {
    const [next] = sought
      .map((piece) => ({ start: folded.indexOf(piece, from), length: piece.length }))
      .filter(({ start }) => start >= 0)
      .sort((a, b) => a.start - b.start || b.length - a.length);
    if (!next) break;
    from = next.start + next.length;
    places.push({ start: next.start, end: from });
  }
  return places;
}
