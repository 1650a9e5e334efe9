import { QUOTE } from "@/lib/core/values/ascii";
import { Output } from "@/lib/core/values/output";
import type { Refusal, Reject } from "../types";

export const NULL = Buffer.from("NULL");

/** A chunk's rows as bulk-load lines in file order, with what later stages need to know of each. */
export class Batch {
  count = 0;
  skippedLines = 0;
  /** Each with the place of its record in `source`. */
  readonly rejects: Array<{ row: number; why: Refusal; start: number; end: number }> = [];
  /** By column: whether any row has given it a value. */
  readonly filled: Uint8Array;
  lines: Output;
  /** For each row: where its line starts, where each cell starts, and where the line ends. See `cellStart`. */
  offsets: Int32Array;
  readonly stride: number;
  /** `_row`. */
  readonly rows: Int32Array;
  /** The time column, in stored time. */
  readonly seconds: Float64Array;
  readonly micros: Int32Array;
  /** Where each row's record lies in `source`. */
  readonly recordStarts: Int32Array;
  readonly recordEnds: Int32Array;
  /** 1 for a row that a later stage has rejected. */
  readonly dropped: Uint8Array;

  constructor(
    readonly source: Buffer,
    readonly columns: number,
    capacity: number,
    /** About how much of the source goes into its rows. */
    sourceBytes: number = source.length,
  ) {
    this.stride = columns + 2;
    this.filled = new Uint8Array(columns);
    this.lines = new Output(Math.ceil(sourceBytes * 1.1) + capacity * (24 + 3 * columns) + 1024, source);
    this.offsets = new Int32Array(capacity * this.stride);
    this.rows = new Int32Array(capacity);
    this.seconds = new Float64Array(capacity);
    this.micros = new Int32Array(capacity);
    this.recordStarts = new Int32Array(capacity);
    this.recordEnds = new Int32Array(capacity);
    this.dropped = new Uint8Array(capacity);
  }

  lineStart(index: number): number {
    return this.offsets[index * this.stride]!;
  }

  /** After its line feed. */
  lineEnd(index: number): number {
    return this.offsets[(index + 1) * this.stride - 1]!;
  }

  cellStart(index: number, column: number): number {
    return this.offsets[index * this.stride + 1 + column]!;
  }

  /** Before the comma or the line feed that follows it. */
  cellEnd(index: number, column: number): number {
    return this.cellStart(index, column + 1) - 1;
  }

  isNull(index: number, column: number): boolean {
    return this.lines.bytes[this.cellStart(index, column)] === NULL[0];
  }

  /** A converted value as SQL text. A decimal keeps the places that the file gave it. */
  value(index: number, column: number): string | null {
    if (this.isNull(index, column)) return null;
    const { bytes } = this.lines;
    const [start, end] = [this.cellStart(index, column), this.cellEnd(index, column)];
    return bytes[start] === QUOTE
      ? bytes.toString("utf8", start + 1, end - 1).replaceAll('""', '"')
      : bytes.toString("latin1", start, end);
  }

  /** Turns a row back into its record. */
  reject(index: number, why: Refusal): void {
    this.dropped[index] = 1;
    this.rejects.push({ row: this.rows[index]!, why, start: this.recordStarts[index]!, end: this.recordEnds[index]! });
  }

  /** For showing a few. */
  readRejects(): Reject[] {
    return this.rejects.map(({ row, why: { cause, reason, column }, start, end }) => ({
      row,
      cause,
      reason,
      column,
      text: this.source.toString("utf8", start, end),
    }));
  }
}
