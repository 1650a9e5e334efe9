import { placeAmongColours, uncoloured } from "./colours";
import type { NamedRange } from "./parser";
import { patternFormat } from "./pattern";
import { RegexParser } from "./regex-parser";
import { TemplateParser } from "./template-parser";

/** Where a pattern finds its parts in each line, as indexes of the string, or null where it does not match. */
export function matchLines(pattern: string, lines: string[]): Array<NamedRange[] | null> {
  const { layout } = patternFormat(pattern);
  if (layout.type !== "template") {
    const parser = new RegexParser(pattern);
    return lines.map((line) => parser.ranges(line)?.filter(({ start, end }) => start < end) ?? null);
  }
  const parser = new TemplateParser(layout);
  return lines.map((line) => {
    const written = Buffer.from(line);
    const bytes = uncoloured(written);
    const indexOf = (place: number): number => written.toString("utf8", 0, placeAmongColours(written, place)).length;
    const ranges = parser.ranges(bytes, 0, bytes.length, bytes.length)?.filter(({ start, end }) => start < end);
    return ranges?.map(({ name, start, end }) => ({ name, start: indexOf(start), end: indexOf(end) })) ?? null;
  });
}
