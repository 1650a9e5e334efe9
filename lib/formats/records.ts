import { viewOf } from "@/lib/core/values/ascii";
import { Output } from "@/lib/core/values/output";
import type { Reason } from "./reasons";

/** The cell lies in `scratch`, because it had to be unescaped. */
export const IN_SCRATCH = 1;
/** A number of JSON or of a sheet, whose point is a decimal point whatever the file's text does. */
export const BARE_NUMBER = 2;
/** The cell is known to hold no double quote, so it can be copied without being searched for one. */
export const QUOTE_FREE = 4;

/** A record as a sheet of rejects shows it. */
export interface SplitRecord {
  /** One for each of the format's fields. */
  cells: string[];
  /** Which of the cells are numbers in the sense of `BARE_NUMBER`. */
  bare: boolean[];
  /** What fitted into no cell. */
  rest: string;
}

/** A cursor over the records in a run of UTF-8. Cells are places in buffers, so reading one allocates nothing. */
export abstract class Records {
  /** The line on which the current record starts, or its ordinal in a JSON array. */
  row = 0;
  /** The record's own text lies here in `bytes`, without its line end. */
  start = 0;
  end = 0;
  /** Why the record cannot be read. Its cells then mean nothing. */
  problem: Reason | null = null;
  skippedLines = 0;

  /** Each cell's start, end and flags, indexed by field. An absent cell has no length. */
  starts: Int32Array;
  ends: Int32Array;
  flags: Uint8Array;
  readonly scratch = new Output(1024);
  protected readonly view: DataView;

  constructor(
    readonly bytes: Buffer,
    /** The fields' names. The list grows when a JSON record has a new key. */
    readonly fields: string[],
  ) {
    this.view = viewOf(bytes);
    this.starts = new Int32Array(fields.length + 1);
    this.ends = new Int32Array(fields.length + 1);
    this.flags = new Uint8Array(fields.length + 1);
  }

  abstract next(): boolean;

  bufferOf(field: number): Buffer {
    return this.flags[field]! & IN_SCRATCH ? this.scratch.bytes : this.bytes;
  }

  cell(field: number): string {
    return this.bufferOf(field).toString("utf8", this.starts[field], this.ends[field]);
  }

  firstCells(count: number): Omit<SplitRecord, "rest"> {
    const fields = Array.from({ length: count }, (_, field) => field);
    return {
      cells: fields.map((field) => this.cell(field)),
      bare: fields.map((field) => (this.flags[field]! & BARE_NUMBER) !== 0),
    };
  }

  text(): string {
    return this.bytes.toString("utf8", this.start, this.end);
  }

  setCell(field: number, start: number, end: number, flags: number): void {
    this.starts[field] = start;
    this.ends[field] = end;
    this.flags[field] = flags;
  }

  setText(field: number, text: string): void {
    const start = this.scratch.length;
    this.scratch.text(text);
    this.setCell(field, start, this.scratch.length, IN_SCRATCH);
  }
}
