import { LF } from "@/lib/core/values/ascii";
import { afterLineEnd, type Boundaries, LineBoundaries, NEED_MORE } from "../boundaries";
import { AccessParser, isAccessLayout } from "./access-parser";
import { copyUncoloured } from "./colours";
import { LogfmtParser } from "./logfmt-parser";
import type { LineParser } from "./parser";
import { RegexParser } from "./regex-parser";
import type { LogFormat } from "./schema";
import { TemplateParser } from "./template-parser";
import { W3cParser } from "./w3c-parser";
import { skipBlanks } from "./words";

/** In a replay, a record that a person corrected cell by cell starts with this byte. */
export const CORRECTED = 0x1e;

export function parserOf({ layout, fields, months, replay }: LogFormat): LineParser {
  // A corrected record would overwrite the time that `AccessParser` keeps from one line to the next.
  if (layout.type === "template" && !replay && isAccessLayout(layout, fields)) return new AccessParser(layout);
  if (layout.type === "template") return new TemplateParser(layout, months, fields);
  if (layout.type === "regex") return new RegexParser(layout.source);
  return layout.type === "w3c" ? new W3cParser(layout.sections, fields) : new LogfmtParser(fields);
}

/** A record runs up to the next line that begins one. Without a `message` to continue, it is one line. */
export class LogBoundaries implements Boundaries {
  rows = 1;
  /** Where the last record's first line ends, and its last line that is not blank. */
  firstEnd = 0;
  textEnd = 0;
  /** The blank lines after `textEnd`. */
  blankLines = 0;
  private readonly lines = new LineBoundaries();
  private readonly continues: boolean;
  private readonly replay: boolean;
  private readonly coloured: boolean;
  private uncolouredLine = Buffer.alloc(0);

  constructor(
    format: LogFormat,
    private readonly parser: LineParser = parserOf(format),
  ) {
    this.continues = format.fields.includes("message");
    // Each chunk brings a copy of the format, and V8 would compile code that reads it again for each.
    this.replay = format.replay === true;
    this.coloured = format.coloured === true;
  }

  next(bytes: Buffer, start: number, final: boolean): number {
    const { lines, replay } = this;
    this.firstEnd = this.textEnd = lines.end(bytes, start);
    this.rows = 1;
    this.blankLines = 0;
    let at = afterLineEnd(bytes, this.firstEnd, final);
    if (!this.continues || skipBlanks(bytes, start, this.firstEnd) === this.firstEnd) return at;
    while (at !== NEED_MORE && (at < bytes.length || !final)) {
      const end = lines.end(bytes, at);
      if (end === bytes.length && !final) return NEED_MORE;
      if (skipBlanks(bytes, at, end) === end) this.blankLines++;
      else if (this.begins(bytes, at, end) || (replay && bytes[at] === CORRECTED)) break;
      else {
        if (!replay) this.rows += this.blankLines + 1;
        this.textEnd = end;
        this.blankLines = 0;
      }
      at = afterLineEnd(bytes, end, final);
    }
    this.rows += this.blankLines;
    return at;
  }

  private begins(bytes: Buffer, start: number, end: number): boolean {
    if (!this.coloured) return this.parser.begins(bytes, start, end);
    if (this.uncolouredLine.length <= end - start) this.uncolouredLine = Buffer.alloc(2 * (end - start));
    const line = this.uncolouredLine;
    const length = copyUncoloured(bytes, start, end, line);
    // A parser may look at the byte after the line, which must not be left from a longer one.
    line[length] = LF;
    return this.parser.begins(line, 0, length);
  }
}
