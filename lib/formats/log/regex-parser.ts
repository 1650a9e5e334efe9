import { RE2JS, RE2JSException } from "re2js";
import { Backtracker } from "./backtracker";
import { badPattern } from "./errors";
import type { Cells, LineParser, NamedRange } from "./parser";

// Matching takes time in proportion to the line and to the expression, so both are bounded.
const MAX_INSTRUCTIONS = 2000;
/** RE2 may try every instruction at every byte. At this many for each, a megabyte can take some seconds. */
const MAX_INSTRUCTIONS_PER_BYTE = 200;
const MATCHED_CHARACTERS = 16_384;

function compile(source: string): RE2JS {
  try {
    return RE2JS.compile(source);
  } catch (error) {
    if (!(error instanceof RE2JSException)) throw error;
    throw badPattern({
      en: `cannot be read (${error.message}); lookarounds and backreferences are not supported`,
      zh: `无法解析（${error.message}），且不支持环视和反向引用`,
    });
  }
}

/** A person's own expression. A line that the backtracker gives up on goes to RE2, so no expression can hang a thread. */
export class RegexParser implements LineParser {
  private readonly expression: RE2JS;
  private readonly groups: Array<[name: string, group: number]>;
  private readonly backtracker: Backtracker;
  readonly fields: string[];

  constructor(source: string) {
    this.expression = compile(source);
    if (this.expression.programSize() > MAX_INSTRUCTIONS)
      throw badPattern({
        en: "repeats too much; use * or + in place of large counts",
        zh: "的重复次数过多，请用 * 或 + 代替较大的次数",
      });
    this.groups = Object.entries(this.expression.namedGroups()).sort((a, b) => a[1] - b[1]);
    this.fields = this.groups.map(([name]) => name);
    this.backtracker = new Backtracker(this.expression);
  }

  /** Refuses an expression that would hold a thread for minutes on a file of such lines. */
  checkEffort(sample: string[]): void {
    const lines = sample.map((line) => Buffer.from(line));
    const bytesOf = (some: Buffer[]): number => some.reduce((sum, { length }) => sum + length, 0);
    const hard = lines.filter((line) => this.findQuickly(line, 0, line.length) === undefined);
    if (bytesOf(hard) * this.expression.programSize() > bytesOf(lines) * MAX_INSTRUCTIONS_PER_BYTE)
      throw badPattern({
        en: "can match a line in too many ways; start it with ^, and avoid large counts and repeats within repeats",
        zh: "对同一行的匹配方式过多，请以 ^ 开头，并避免较大的重复次数和嵌套重复",
      });
  }

  begins(bytes: Buffer, start: number, end: number): boolean {
    const found = this.findQuickly(bytes, start, end);
    if (found !== undefined) return found;
    const line = bytes.toString("utf8", start, end);
    return line.length > MATCHED_CHARACTERS ? this.ranges(line) !== null : this.expression.test(line);
  }

  /** One for each field. A group that took no part is empty. The rest of a long line joins the group that it cuts. */
  ranges(line: string): NamedRange[] | null {
    // A `Matcher` would match twice: once to find, and again for the groups.
    const places: number[] | null = this.expression.re2().findSubmatchIndex(line.slice(0, MATCHED_CHARACTERS));
    if (places === null) return null;
    const placeOf = (index: number): number => (index === MATCHED_CHARACTERS ? line.length : Math.max(index, 0));
    return this.groups.map(([name, group]) => ({
      name,
      start: Math.max(places[2 * group]!, 0),
      end: placeOf(places[2 * group + 1]!),
    }));
  }

  parse(cells: Cells, start: number, end: number): "record" | "unmatched" {
    const found = this.findQuickly(cells.bytes, start, end);
    if (found === undefined) return this.parseText(cells, start, end);
    if (!found) return "unmatched";
    const {
      groups,
      backtracker: { places },
    } = this;
    for (let field = 0; field < groups.length; field++) {
      const place = 2 * groups[field]![1];
      if (places[place]! >= 0) cells.setCell(field, places[place]!, places[place + 1]!, 0);
    }
    return "record";
  }

  private findQuickly(bytes: Buffer, start: number, end: number): boolean | undefined {
    return end - start > MATCHED_CHARACTERS ? undefined : this.backtracker.find(bytes, start, end);
  }

  private parseText(cells: Cells, start: number, end: number): "record" | "unmatched" {
    const line = cells.bytes.toString("utf8", start, end);
    const ranges = this.ranges(line);
    ranges?.forEach((range, field) => {
      if (line.length === end - start) cells.setCell(field, start + range.start, start + range.end, 0);
      else cells.setText(field, line.slice(range.start, range.end));
    });
    return ranges ? "record" : "unmatched";
  }
}
