import type { Output } from "@/lib/core/values/output";

/** The cells of the record at hand, which a parser fills. They start out empty. */
export interface Cells {
  readonly bytes: Buffer;
  readonly fields: string[];
  readonly row: number;
  /** Where the record ends, with all its lines. */
  readonly end: number;
  /** Where the lines end that the parser has read. It moves this if it reads more than the first. */
  parsedEnd: number;
  readonly scratch: Output;
  /** By field, for a cell that lies in `bytes`. */
  readonly starts: Int32Array;
  readonly ends: Int32Array;
  readonly flags: Uint8Array;
  setCell(field: number, start: number, end: number, flags: number): void;
  setText(field: number, text: string): void;
  cell(field: number): string;
  isEmpty(field: number): boolean;
  addField(name: string): number;
}

export interface NamedRange {
  name: string;
  start: number;
  end: number;
}

/** Reads the lines of one layout. Both methods take a line without its line end. */
export interface LineParser {
  /** Whether the line begins a record. Only layouts with a `message` are asked. */
  begins(bytes: Buffer, start: number, end: number): boolean;
  /** A `directive` is a line about the log, and no record. */
  parse(cells: Cells, start: number, end: number): "record" | "directive" | "unmatched";
}
