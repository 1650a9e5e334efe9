import { MAX_RECORD_BYTES } from "@/lib/core/limits";
import { LF } from "@/lib/core/values/ascii";
import { LastView } from "@/lib/core/values/last-view";
import { afterLineEnd, type Boundaries, Finder, LineBoundaries, lineEnd, NEED_MORE } from "../boundaries";
import { isEscaped } from "./dump";
import type { CsvDialect } from "./schema";
import { CsvSyntax } from "./syntax";

/**
 * A quote opens a cell only at its start. One that is not closed at a cell's end breaks the record, which then
 * ends with that line, so that it cannot swallow the records after it.
 */
export class CsvBoundaries implements Boundaries {
  rows = 1;
  endsChunk = false;
  /** Whether the last record had such a quote. */
  broken = false;
  private readonly syntax: CsvSyntax;
  private readonly lines = new LineBoundaries();
  private readonly views = new LastView();
  private readonly quotes: Finder | null;

  constructor(
    private readonly dialect: CsvDialect,
    private readonly minCells = 0,
  ) {
    this.syntax = new CsvSyntax(dialect);
    this.quotes = dialect.quote === "" ? null : new Finder(this.syntax.quote);
  }

  next(bytes: Buffer, start: number, final: boolean): number {
    const { syntax } = this;
    this.rows = 1;
    this.broken = this.endsChunk = false;
    if (this.dialect.dump) return this.afterDumpRecord(bytes, start, final);
    if (bytes[start] !== syntax.quote) {
      const end = this.lines.end(bytes, start);
      if (this.quotes === null || this.quotes.next(bytes, start) >= end) return afterLineEnd(bytes, end, final);
    }
    const view = this.views.of(bytes);
    for (let at = start; ; at += syntax.delimiter.length) {
      at = syntax.skipPadding(bytes, at);
      if (at < bytes.length && bytes[at] === syntax.quote) {
        const opening = at;
        syntax.lines = 0;
        const closing = syntax.closingQuote(bytes, view, opening);
        if (closing - opening > MAX_RECORD_BYTES && this.recordFollows(bytes, opening)) {
          this.endsChunk = true;
          return this.breakAt(bytes, opening, final);
        }
        at = syntax.skipPadding(bytes, closing + 1);
        if (!final && at + syntax.delimiter.length > bytes.length) return NEED_MORE;
        if (closing === bytes.length || !syntax.endsCell(bytes, at)) return this.breakAt(bytes, opening, final);
        if (!this.dialect.sheet && !this.dialect.rowsByRecord) this.rows += syntax.lines;
      } else at = syntax.cellEnd(bytes, view, at);
      if (at >= bytes.length || !syntax.isDelimiter(bytes, at)) return afterLineEnd(bytes, at, final);
    }
  }

  private afterDumpRecord(bytes: Buffer, start: number, final: boolean): number {
    for (let at = start; (at = bytes.indexOf(LF, at)) >= 0; at++) {
      if (!isEscaped(bytes, start, at)) return at + 1;
      if (!this.dialect.rowsByRecord) this.rows++;
    }
    return final ? bytes.length : NEED_MORE;
  }

  private breakAt(bytes: Buffer, opening: number, final: boolean): number {
    this.broken = true;
    return afterLineEnd(bytes, lineEnd(bytes, opening), final);
  }

  /** Tells a stray quote from a cell that is past the limit, whose lines must not be taken for records. */
  private recordFollows(bytes: Buffer, opening: number): boolean {
    const next = afterLineEnd(bytes, lineEnd(bytes, opening), true);
    if (next - opening > MAX_RECORD_BYTES) return false;
    return bytes.toString("utf8", next, lineEnd(bytes, next)).split(this.dialect.delimiter).length >= this.minCells;
  }
}
