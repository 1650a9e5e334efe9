import type { Reason } from "@/lib/formats/reasons";
import type { Batch } from "../encode/batch";
import type { Refusal } from "../types";
import type { Results } from "./run-expression";

const FAILED: Reason = "the expression failed";

/** A computed column's cells, for a reader that goes through their records in order. */
export class ComputedCells {
  readonly bytes: Buffer;
  start = 0;
  end = 0;
  private row = 0;
  private readonly count: number;
  private readonly recordStarts: Int32Array;
  private readonly rows: Int32Array;
  private readonly unreadable: Map<number, Refusal>;
  private readonly failure: Refusal;

  /** `inputs` are the rows from which the results were computed. */
  constructor(
    column: string,
    inputs: Batch,
    readonly results: Results,
  ) {
    this.bytes = results.bytes;
    this.rows = inputs.rows;
    this.count = inputs.count;
    this.recordStarts = inputs.recordStarts;
    this.unreadable = new Map(inputs.rejects.map(({ start, why }) => [start, why]));
    this.failure = { cause: "unreadable", reason: FAILED, column };
  }

  forEach(visit: (bytes: Buffer, start: number, end: number, row: number) => void): void {
    const { results, bytes, rows } = this;
    for (let row = 0; row < this.count; row++) visit(bytes, results.starts[row]!, results.ends[row]!, rows[row]!);
  }

  text(): string {
    return this.bytes.toString("utf8", this.start, this.end);
  }

  rewind(): this {
    this.row = 0;
    return this;
  }

  /** Moves to the record that starts at `recordStart` in the chunk. If that has no result, it says why. */
  seek(recordStart: number): Refusal | null {
    const { recordStarts, results, count } = this;
    while (this.row < count && recordStarts[this.row]! < recordStart) this.row++;
    const { row } = this;
    if (row === count || recordStarts[row] !== recordStart) return this.unreadable.get(recordStart)!;
    this.start = results.starts[row]!;
    this.end = results.ends[row]!;
    return results.failed(row) ? this.failure : null;
  }
}
