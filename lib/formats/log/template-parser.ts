import { isLetter, MINUS, SLASH, SPACE } from "@/lib/core/values/ascii";
import { IN_SCRATCH } from "../records";
import { LevelFinder, skipSeparators } from "./free-text";
import { yearAt } from "./months";
import type { Cells, LineParser, NamedRange } from "./parser";
import type { LogFormat, TemplateLayout } from "./schema";
import { Template } from "./template";
import { LogTimeScanner, NO_MATCH } from "./time-scanner";
import { isBlank, isWordByte, skipBlanks } from "./words";

/** A time that starts further into its line is part of a message. */
const PREFIX_BYTES = 160;
/** A time that follows one of these is part of a name, such as that of a file. */
const JOINERS = new Set(Buffer.from(".-/_"));
const SEVERITIES = "emerg alert crit err warning notice info debug".split(" ");
const FACILITIES = "kern user mail daemon auth syslog lpr news uucp cron authpriv ftp ntp audit alert clock".split(" ");
/** The slots that fill several fields. */
const FILLS: Record<string, string[]> = { request: ["method", "path", "protocol"], priority: ["level", "facility"] };

/** The time comes first and the message last. Without tails, what follows the head is searched for a level. */
export function templateFields({ head, tails, wordsBefore }: TemplateLayout): string[] {
  const names = [head, ...tails]
    .flat()
    .flatMap((part) => (typeof part === "string" ? [] : (FILLS[part.kind] ?? part.name)));
  if (tails.length === 0) names.push("level", ...(wordsBefore?.[1] ? ["prefix"] : []), "message");
  const rank = (name: string): number => (name === "time" ? 0 : name === "level" ? 1 : name === "message" ? 3 : 2);
  return [...new Set(names)].sort((a, b) => rank(a) - rank(b));
}

// A slot whose text is not taken as it is has one of these in place of a field.
const REQUEST = -2;
const PRIORITY = -3;
const REWRITTEN_TIME = -4;

/** A template, and the field that each of its steps fills. */
interface Bound {
  template: Template;
  targets: Int32Array;
}

export class TemplateParser implements LineParser {
  readonly time: LogTimeScanner | undefined;
  private readonly head: Bound;
  private readonly tails: Bound[];
  private readonly levels = new LevelFinder();
  private readonly field: Record<
    "time" | "level" | "prefix" | "message" | "facility" | "method" | "path" | "protocol",
    number
  >;
  /** Where the head of the last line was found. */
  headStart = 0;
  headEnd = 0;

  constructor(
    private readonly layout: TemplateLayout,
    private readonly months?: LogFormat["months"],
    fields: string[] = templateFields(layout),
  ) {
    this.time = layout.timeFormat === undefined ? undefined : new LogTimeScanner(layout.timeFormat, layout.offset);
    const of = (name: string): number => fields.indexOf(name);
    const special: Record<string, number | undefined> = {
      request: REQUEST,
      priority: PRIORITY,
      time: this.time?.verbatim ? undefined : REWRITTEN_TIME,
    };
    const bind = (template: Template): Bound => ({
      template,
      targets: Int32Array.from(template.steps, ({ name, kind }) => special[kind] ?? of(name)),
    });
    this.head = bind(new Template(layout.head, this.time));
    this.tails = layout.tails.map((parts) => bind(new Template(parts, this.time)));
    this.field = {
      time: of(this.head.template.steps.find(({ kind }) => kind === "time")?.name ?? "time"),
      level: of("level"),
      prefix: of("prefix"),
      message: of("message"),
      facility: of("facility"),
      method: of("method"),
      path: of("path"),
      protocol: of("protocol"),
    };
  }

  begins(bytes: Buffer, start: number, end: number): boolean {
    const { wordsBefore } = this.layout;
    return wordsBefore ? this.findHead(bytes, start, end, wordsBefore) : this.matchHead(bytes, start, end);
  }

  private findHead(bytes: Buffer, start: number, end: number, wordsBefore: [fewest: number, most: number]): boolean {
    const limit = Math.min(end, start + PREFIX_BYTES);
    if (isBlank(bytes[start]!) && wordsBefore[1] > 0) return false;
    // Runs of punctuation are not counted as words, because padding moves them about: `[INFO ]` and `[ERROR]`.
    for (
      let at = start, words = 0, inWord = false, before = SPACE;
      at < limit && words <= wordsBefore[1];
      before = bytes[at++]!
    ) {
      const byte = bytes[at]!;
      if (isBlank(byte)) {
        if (at === start) return false;
        if (inWord || before === MINUS) words++;
        inWord = false;
      } else if (isWordByte(byte)) {
        const isJoined = isWordByte(before) || JOINERS.has(before);
        if (!isJoined && words >= wordsBefore[0] && this.matchHead(bytes, at, end)) return true;
        if (wordsBefore[1] === 0 && this.field.prefix < 0) return false;
        inWord = true;
      }
    }
    return false;
  }

  /** Where the slots of the head and of the first tail that fits the record are, in bytes. */
  ranges(bytes: Buffer, start: number, end: number, recordEnd: number): NamedRange[] | undefined {
    const tail = this.begins(bytes, start, end) ? this.matchTail(bytes, end, recordEnd) : undefined;
    return (
      tail &&
      [this.head, tail].flatMap(({ template: { steps, places } }) =>
        steps.map(({ name }, index) => ({ name, start: places[2 * index]!, end: places[2 * index + 1]! })),
      )
    );
  }

  parse(cells: Cells, start: number, end: number): "record" | "unmatched" {
    const { bytes } = cells;
    if (!this.begins(bytes, start, end)) return "unmatched";
    const tail = this.matchTail(bytes, end, cells.end);
    if (tail === undefined && this.field.message < 0) return "unmatched";
    this.fill(cells, this.head);
    if (tail === undefined) this.fillLoosely(cells, start, end);
    else {
      this.fill(cells, tail);
      cells.parsedEnd = tail.template.lineEnd;
    }
    return "record";
  }

  private matchHead(bytes: Buffer, start: number, end: number): boolean {
    this.headStart = start;
    return (this.headEnd = this.head.template.match(bytes, start, end)) !== NO_MATCH;
  }

  private matchTail(bytes: Buffer, end: number, recordEnd: number): Bound | undefined {
    for (let index = 0; index < this.tails.length; index++) {
      const tail = this.tails[index]!;
      const at = tail.template.match(bytes, this.headEnd, end, recordEnd);
      if (at !== NO_MATCH && skipBlanks(bytes, at, tail.template.lineEnd) === tail.template.lineEnd) return tail;
    }
    return undefined;
  }

  private fill(cells: Cells, { template: { places }, targets }: Bound): void {
    const { bytes, starts, ends } = cells;
    for (let index = 0; index < targets.length; index++) {
      const start = places[2 * index]!;
      const end = places[2 * index + 1]!;
      const target = targets[index]!;
      if (end - start < 2 && (start === end || (bytes[start] === MINUS && this.layout.dashes))) continue;
      if (target >= 0) {
        starts[target] = start;
        ends[target] = end;
      } else if (target === REWRITTEN_TIME) this.fillTime(cells);
      else if (target === REQUEST) this.fillRequest(cells, start, end);
      else if (target === PRIORITY) this.fillPriority(cells, Number(bytes.toString("latin1", start, end)));
    }
  }

  private fillTime(cells: Cells): void {
    const { scratch } = cells;
    const from = scratch.length;
    this.time!.write(cells.bytes, this.months ? yearAt(this.months, cells.row, this.time!.month) : 0, scratch);
    cells.setCell(this.field.time, from, scratch.length, IN_SCRATCH);
  }

  /** `GET /a HTTP/1.1`. What a scanner sends in place of that is kept whole, as the path. */
  private fillRequest(cells: Cells, start: number, end: number): void {
    const { bytes } = cells;
    let methodEnd = start;
    while (methodEnd < end && isLetter(bytes[methodEnd]!)) methodEnd++;
    if (methodEnd === end || bytes[methodEnd] !== SPACE) return cells.setCell(this.field.path, start, end, 0);
    let space = end - 1;
    while (bytes[space] !== SPACE) space--;
    const hasProtocol = space > methodEnd && end - space > 6 && bytes[space + 5] === SLASH;
    cells.setCell(this.field.method, start, methodEnd, 0);
    cells.setCell(this.field.path, methodEnd + 1, hasProtocol ? space : end, 0);
    if (hasProtocol) cells.setCell(this.field.protocol, space + 1, end, 0);
  }

  private fillPriority(cells: Cells, priority: number): void {
    const facility = Math.floor(priority / 8);
    cells.setText(this.field.level, SEVERITIES[priority % 8] ?? "");
    cells.setText(this.field.facility, FACILITIES[facility] ?? `local${facility - FACILITIES.length}`);
  }

  /** Everything after the head is the message, except a level that comes first. */
  private fillLoosely(cells: Cells, start: number, end: number): void {
    const { bytes } = cells;
    const { levels, field } = this;
    let from = skipSeparators(bytes, this.headEnd, end);
    if (field.level >= 0 && cells.isEmpty(field.level)) {
      const isBefore = levels.find(bytes, start, this.headStart);
      if (isBefore || levels.find(bytes, from, end)) cells.setCell(field.level, levels.start, levels.end, 0);
      if (!isBefore && levels.isFirst && !cells.isEmpty(field.level)) from = skipSeparators(bytes, levels.end, end);
    }
    cells.setCell(field.message, from, end, 0);
    if (field.prefix < 0) return;
    let prefixEnd = this.headStart;
    while (prefixEnd > start && " \t[(<|".includes(String.fromCharCode(bytes[prefixEnd - 1]!))) prefixEnd--;
    cells.setCell(field.prefix, start, prefixEnd, 0);
  }
}
