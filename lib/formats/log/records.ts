import { CR } from "@/lib/core/values/ascii";
import { afterLineEnd, Finder } from "../boundaries";
import { IN_SCRATCH, Records } from "../records";
import { CORRECTED, LogBoundaries, parserOf } from "./boundaries";
import { uncoloured } from "./colours";
import type { Cells, LineParser } from "./parser";
import type { LogFormat } from "./schema";
import { skipBlanks } from "./words";

/** In a corrected record these stand between the cells, and for a line end within one. */
export const CELL_SEPARATOR = "\x1f";
export const LINE_SEPARATOR = "\x1d";

export class LogRecords extends Records implements Cells {
  parsedEnd = 0;
  private readonly parser: LineParser;
  private readonly boundaries: LogBoundaries;
  private readonly returns = new Finder(CR);
  private readonly message: number;
  private at = 0;

  constructor(
    private readonly format: LogFormat,
    bytes: Buffer,
    private nextRow: number,
  ) {
    super(format.coloured ? uncoloured(bytes) : bytes, [...format.fields]);
    this.parser = parserOf(format);
    this.boundaries = new LogBoundaries({ ...format, coloured: false }, this.parser);
    this.message = format.fields.indexOf("message");
  }

  next(): boolean {
    const { bytes, boundaries } = this;
    while (this.at < bytes.length) {
      this.start = this.at;
      this.row = this.nextRow;
      this.at = boundaries.next(bytes, this.at, true);
      this.end = boundaries.textEnd;
      this.parsedEnd = boundaries.firstEnd;
      this.nextRow += boundaries.rows;
      this.skippedLines += boundaries.blankLines;
      const isBlank = skipBlanks(bytes, this.start, this.end) === this.end;
      if (!isBlank && this.read()) return true;
      this.skippedLines++;
    }
    return false;
  }

  isEmpty(field: number): boolean {
    return this.starts[field] === this.ends[field];
  }

  addField(name: string): number {
    if (this.fields.length >= this.starts.length) {
      const room = this.fields.map(() => 0);
      this.starts = Int32Array.from([...this.starts, ...room]);
      this.ends = Int32Array.from([...this.ends, ...room]);
      this.flags = Uint8Array.from([...this.flags, ...room]);
    }
    return this.fields.push(name) - 1;
  }

  /** False if the line is no record. */
  private read(): boolean {
    const { format, start, starts, ends, flags } = this;
    this.problem = null;
    this.scratch.length = 0;
    for (let field = 0; field < flags.length; field++) starts[field] = ends[field] = flags[field] = 0;
    if (format.replay && this.bytes[start] === CORRECTED) {
      const cells = this.text().slice(1).replaceAll(LINE_SEPARATOR, "\n").split(CELL_SEPARATOR, this.fields.length);
      cells.forEach((cell, field) => this.setText(field, cell));
      return true;
    }
    const outcome = this.parser.parse(this, start, this.parsedEnd);
    if (outcome === "unmatched" && this.message >= 0 && format.fallbackTime !== undefined) {
      this.setText(this.fields.indexOf("time"), format.fallbackTime);
      this.setCell(this.message, start, this.parsedEnd, 0);
    } else if (outcome === "unmatched") this.problem = "the line does not match the log's layout";
    if (this.problem === null && this.parsedEnd < this.end) this.continueMessage();
    return outcome !== "directive";
  }

  private continueMessage(): void {
    const { bytes, message, parsedEnd, end } = this;
    const isEmpty = this.isEmpty(message);
    const from = isEmpty ? afterLineEnd(bytes, parsedEnd, true) : parsedEnd;
    const adjoins = isEmpty || (this.ends[message] === parsedEnd && !(this.flags[message]! & IN_SCRATCH));
    if (adjoins && this.returns.next(bytes, from) >= end)
      this.setCell(message, isEmpty ? from : this.starts[message]!, end, 0);
    else this.setText(message, this.cell(message) + bytes.toString("utf8", from, end).replace(/\r\n?/g, "\n"));
  }
}
