import {
  APOSTROPHE,
  BACKSLASH,
  CR,
  firstFlag,
  flagControls,
  flagEqual,
  fourOf,
  hasAt,
  LF,
  QUOTE,
  SPACE,
  TAB,
} from "@/lib/core/values/ascii";
import { afterLineEnd, lineEnd } from "../boundaries";
import { spaceAt, spaceBefore } from "../padding";
import type { Reason } from "../reasons";
import { BARE_NUMBER, IN_SCRATCH, Records } from "../records";
import { DUMP_DELIMITERS, isEscaped, unescapeDumpCell } from "./dump";
import type { CsvFormat } from "./schema";
import { CsvSyntax } from "./syntax";
import { judgeTotal, mayHaveLabel } from "./totals";

const EQUALS = 61;
const CAPITAL_N = 78;
const BACKTICK = 96;
const BOM = Buffer.from("\ufeff");

const [FIRST, LAST] = [1, 2];
/** By byte: whether a cell that has it first, or last, may have padding or a marker to take off. */
const NEEDS_CARE = new Uint8Array(256).fill(FIRST | LAST, 0, SPACE + 1);
for (const byte of [QUOTE, APOSTROPHE, EQUALS, BACKTICK, BACKSLASH, 0xc2, 0xe3]) NEEDS_CARE[byte] = FIRST;
for (const byte of [0x80, 0xa0]) NEEDS_CARE[byte] = LAST;

export class CsvRecords extends Records {
  private readonly syntax: CsvSyntax;
  private readonly header: Buffer | null;
  private readonly mayBePlain: boolean;
  private at = 0;
  private nextRow: number;
  private count = 0;
  /** The cells up to the last one that is not empty. */
  private filled = 0;

  constructor(
    private readonly format: CsvFormat,
    bytes: Buffer,
    firstRow: number,
  ) {
    super(bytes, format.fields);
    this.syntax = new CsvSyntax(format);
    this.header = format.headerText !== null && format.fields.length > 1 ? Buffer.from(format.headerText) : null;
    const { delimiter, quote } = this.syntax;
    this.mayBePlain = !format.dump && delimiter.length === 1 && (quote < 0 || NEEDS_CARE[quote] === FIRST);
    this.nextRow = firstRow;
  }

  next(): boolean {
    const { bytes, format } = this;
    while (this.at < bytes.length) {
      this.row = this.nextRow++;
      this.start = this.at;
      this.problem = null;
      this.scratch.length = 0;
      this.end = this.scan();
      this.at = afterLineEnd(bytes, this.end, true);
      if (this.problem !== null) return true;
      for (let field = this.count; field < this.fields.length; field++) this.setCell(field, 0, 0, 0);
      if (
        this.isBlank() ||
        this.repeatsHeader() ||
        (mayHaveLabel(this.view, this, Math.min(this.filled, this.starts.length) - 1) && this.isTotal())
      ) {
        this.skippedLines += this.nextRow - this.row;
        continue;
      }
      if (this.problem !== null) return true;
      if (this.count < format.minCells) this.problem = this.escapeProblem() ?? "too few cells";
      else if (this.count > format.maxCells || this.filled > this.fields.length)
        this.problem = this.escapeProblem() ?? "too many cells";
      return true;
    }
    return false;
  }

  /** In a file of one column, `""` and `\N` are the only ways to write an empty record. */
  private isBlank(): boolean {
    if (this.filled > 0) return false;
    const first = this.bytes[this.syntax.skipPadding(this.bytes, this.start)];
    return this.fields.length > 1 || this.format.sheet || (first !== this.syntax.quote && first !== BACKSLASH);
  }

  /** It looks at this record alone, so it does not matter where a chunk begins. An unclear one gets a `problem`. */
  private isTotal(): boolean {
    const { totals, typedFields } = this.format;
    if (totals === undefined || this.filled > this.fields.length) return false;
    const cells = this.fields.map((_, field) => this.cell(field).trim());
    const role = judgeTotal(cells, typedFields, totals);
    if (role === "unclear") this.problem = "may be a sum of other rows";
    return role === "total";
  }

  /** Names the setting for a dump whose first rows had nothing to escape. */
  private escapeProblem(): Reason | undefined {
    const { delimiter, dump } = this.format;
    if (dump || !DUMP_DELIMITERS.includes(delimiter)) return undefined;
    const hasEscape = isEscaped(this.bytes, this.start, this.end) || this.text().includes(`\\${delimiter}`);
    return hasEscape ? "a backslash stands before a tab or line end; set escape to backslash" : undefined;
  }

  /** Files that were joined end to end bring their headers along. */
  private repeatsHeader(): boolean {
    const { header, bytes, start, end } = this;
    if (header === null) return false;
    const extra = end - start - header.length;
    return (extra === 0 || (extra === BOM.length && hasAt(bytes, start, BOM))) && hasAt(bytes, start + extra, header);
  }

  private scan(): number {
    const { bytes, syntax } = this;
    const { length } = bytes;
    const width = this.fields.length;
    const dump = this.format.dump === true;
    let irregular = false;
    this.count = this.filled = 0;
    for (let at = this.mayBePlain ? this.scanPlainCells() : this.start; ; at += syntax.delimiter.length) {
      if (at < 0) return ~at;
      // Surplus cells share one spare slot.
      const field = this.count < width ? this.count : width;
      if (at < length && bytes[at]! <= SPACE) at = syntax.skipPadding(bytes, at);
      const start = at;
      if (at < length && bytes[at] === syntax.quote) {
        syntax.lines = 0;
        const closing = syntax.closingQuote(bytes, this.view, start);
        at = syntax.skipPadding(bytes, closing + 1);
        if (closing === length || !syntax.endsCell(bytes, at)) {
          this.problem = "a quote is not closed at the end of its cell";
          return lineEnd(bytes, start);
        }
        if (!this.format.sheet && !this.format.rowsByRecord) this.nextRow += syntax.lines;
        if (syntax.escaped && syntax.escape < 0) this.undouble(field, start + 1, closing);
        else this.setContent(field, bytes, start + 1, closing, 0);
        irregular ||= syntax.escaped && syntax.escape >= 0;
      } else if (dump) at = this.scanDumpCell(field, start);
      else {
        at = syntax.cellEnd(bytes, this.view, at);
        this.setTrimmed(field, start, at);
      }
      this.count++;
      if (this.ends[field]! > this.starts[field]!) this.filled = this.count;
      if (at >= length || !syntax.isDelimiter(bytes, at)) {
        if (irregular) this.reparse(at);
        return at;
      }
    }
  }

  /**
   * Takes the record's cells for as long as they need no more than finding the delimiter, in one loop over local
   * variables. Gives the start of the first other cell or, if there is none, the record's end with its bits inverted.
   */
  private scanPlainCells(): number {
    const { bytes, view, starts, ends, flags } = this;
    const { lead } = this.syntax;
    const leads = fourOf(lead);
    const lastWord = bytes.length - 4;
    const width = starts.length - 1;
    const cellFlags = this.format.sheet ? BARE_NUMBER : 0;
    const needsCare = NEEDS_CARE;
    let start = this.start;
    let count = 0;
    let filled = 0;
    for (let at = start; at <= lastWord;) {
      const word = view.getInt32(at, true);
      const found = flagEqual(word, leads) | flagControls(word);
      if (found === 0) {
        at += 4;
        continue;
      }
      at += firstFlag(found);
      const byte = bytes[at]!;
      if (count === width || (byte !== lead && byte !== LF && byte !== CR)) break;
      if (at > start) {
        if ((needsCare[bytes[start]!]! & FIRST) | (needsCare[bytes[at - 1]!]! & LAST)) break;
        filled = count + 1;
      }
      starts[count] = start;
      ends[count] = at;
      flags[count++] = cellFlags;
      start = ++at;
      if (byte === lead) continue;
      start = ~(at - 1);
      break;
    }
    this.count = count;
    this.filled = filled;
    return start;
  }

  private scanDumpCell(field: number, start: number): number {
    const { bytes, syntax, format } = this;
    syntax.lines = 0;
    const end = syntax.dumpCellEnd(bytes, this.view, start);
    if (!format.rowsByRecord) this.nextRow += syntax.lines;
    this.setTrimmed(field, start, end);
    if (syntax.escaped && this.ends[field]! > this.starts[field]!)
      this.setText(field, unescapeDumpCell(bytes.toString("utf8", start, end), format.delimiter));
    return end;
  }

  private setTrimmed(field: number, from: number, to: number): void {
    const { bytes } = this;
    let start = from;
    let end = to;
    if (start < end && ((bytes[start]! - 33) >>> 0 > 94 || (bytes[end - 1]! - 33) >>> 0 > 94)) {
      for (let step; start < end && (step = spaceAt(bytes, start)) > 0;) start += step;
      for (let step; start < end && (step = spaceBefore(bytes, end)) > 0;) end -= step;
    }
    if (end - start === 2 && bytes[start] === BACKSLASH && bytes[start + 1] === CAPITAL_N && this.format.nulls)
      end = start;
    this.setContent(field, bytes, start, end, this.format.sheet ? BARE_NUMBER : 0);
  }

  /** Takes off what exporters put around a value so that a spreadsheet keeps it as text. */
  private setContent(field: number, source: Buffer, from: number, to: number, flags: number): void {
    let start = from;
    let end = to;
    if (this.format.tabs) {
      if (start < end && source[start] === TAB) start++;
      if (start < end && source[end - 1] === TAB) end--;
    }
    const first = start < end ? source[start] : 0;
    if (first === BACKTICK && this.format.backticks) this.setCell(field, start + 1, end, flags);
    else if (first === EQUALS && source[start + 1] === QUOTE && source.indexOf(QUOTE, start + 2) === end - 1) {
      this.setCell(field, start + 2, end - 1, flags);
    } else this.setCell(field, start, end, flags);
  }

  private undouble(field: number, from: number, to: number): void {
    const { bytes, scratch } = this;
    const { quote } = this.syntax;
    scratch.reserve(to - from);
    const target = scratch.bytes;
    const start = scratch.length;
    let end = start;
    for (let at = from; at < to; at++) if ((target[end++] = bytes[at]!) === quote) at++;
    scratch.length = end;
    this.setContent(field, target, start, end, IN_SCRATCH);
  }

  private reparse(end: number): void {
    const cells = this.syntax.parse(this.bytes.subarray(this.start, end));
    if (cells?.length !== this.count) this.problem = "a quote is not closed at the end of its cell";
    else cells.slice(0, this.fields.length).forEach((cell, field) => this.setText(field, cell));
  }
}
