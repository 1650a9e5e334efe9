import { COMMA, LF, QUOTE } from "@/lib/core/values/ascii";
import type { Output } from "@/lib/core/values/output";
import { withDetail } from "@/lib/formats/reasons";
import type { Batch } from "../encode/batch";
import type { Plan, Refusal } from "../types";
import { type CellWriter, cellWriterFor } from "./cell-writers";
import { joinedColumns } from "./joined-columns";
import type { Shape } from "./schema";
import { withSeparators } from "./short-cells";
import type { TableSample } from "./types";

const SAMPLES = 16;
const MAX_SAMPLED_BYTES = 500;
/** The server does not give these back as they were written, so they cannot be compared. */
const INEXACT = ["float", "json", "bytes", "bits"];

export const refusal = (reason: string, column: string | null): Refusal => ({ cause: "unreadable", reason, column });

/** The rows that fit their table. The ends are counted from the first of their lines and keys. */
interface WrittenRows {
  indexes: Int32Array;
  lineEnds: Int32Array;
  keyEnds: Int32Array;
}

/** Rewrites rows of a batch as lines for the tables of one shape. */
export class LineWriter {
  readonly samples: TableSample[] = [];
  private readonly writers: CellWriter[];
  /** The batch's column for each cell of a line, and its columns that these tables lack. */
  private readonly sources: Int32Array;
  private readonly lacking: Int32Array;
  private readonly emptyCells: Array<Buffer | null>;
  private readonly joined: Int32Array;
  /** Where each cell of the last line starts, and where that line ends. */
  private readonly starts: Int32Array;

  constructor(
    private readonly plan: Plan,
    private readonly shape: Shape,
    private readonly batch: Batch,
    private readonly lines: Output,
    private readonly keys: Output,
  ) {
    const { columns } = shape;
    // The last cell is read in whole words too.
    batch.lines.reserve(4);
    this.writers = columns.map((column) => cellWriterFor(column, plan.layout.clock));
    this.emptyCells = columns.map(({ emptyCell }) => (emptyCell === null ? null : Buffer.from(emptyCell)));
    // V8 compiles the loops again for each new kind of array, and typed arrays have only one.
    this.sources = Int32Array.from(columns, ({ source }) => source);
    this.lacking = Int32Array.from(shape.lacking);
    this.joined = Int32Array.from(joinedColumns(shape), (column) => columns.indexOf(column));
    this.starts = new Int32Array(columns.length + 1);
  }

  /** Rejects the rows that `table` cannot hold. */
  writeRows(rows: Uint32Array, table: string): WrittenRows {
    const indexes = new Int32Array(rows.length);
    const lineEnds = new Int32Array(rows.length);
    const keyEnds = new Int32Array(rows.length);
    const count = this.fill({ indexes, lineEnds, keyEnds }, rows, table);
    const used = (values: Int32Array): Int32Array => values.subarray(0, count);
    return { indexes: used(indexes), lineEnds: used(lineEnds), keyEnds: used(keyEnds) };
  }

  /** Gives the number of rows. V8 compiles the loop before it first ends, and would discard that code for any work after it. */
  private fill({ indexes, lineEnds, keyEnds }: WrittenRows, rows: Uint32Array, table: string): number {
    const { batch, lines, keys } = this;
    const [linesFrom, keysFrom] = [lines.length, keys.length];
    const sampleEvery = Math.ceil(batch.count / SAMPLES);
    const isSampled = !this.shape.key;
    let count = 0;
    for (let i = 0; i < rows.length; i++) {
      const index = rows[i]!;
      const lineStart = lines.length;
      const why = this.writeLine(index, table);
      if (why) {
        lines.length = lineStart;
        batch.reject(index, why);
        continue;
      }
      this.writeKeys(count);
      if (isSampled && count % sampleEvery === 0)
        this.samples.push({ row: batch.rows[index]!, table, values: this.sample() });
      lineEnds[count] = lines.length - linesFrom;
      keyEnds[count] = keys.length - keysFrom;
      indexes[count++] = index;
    }
    return count;
  }

  private writeLine(index: number, table: string): Refusal | null {
    const { batch, lines, writers, starts, sources, lacking } = this;
    for (let i = 0; i < lacking.length; i++) {
      const source = lacking[i]!;
      if (!batch.isNull(index, source))
        return refusal(withDetail("the table lacks the column", table), this.plan.layout.columns[source]!.name);
    }
    for (let place = 0; place < sources.length; place++) {
      const source = sources[place]!;
      starts[place] = lines.length;
      if (batch.isNull(index, source)) {
        const cell = this.emptyCells[place];
        if (!cell)
          return refusal(withDetail("the column cannot be empty", "NOT NULL"), this.shape.columns[place]!.name);
        lines.reserve(cell.length + 1);
        lines.copy(cell, 0, cell.length);
      } else {
        const start = batch.cellStart(index, source);
        const end = batch.cellEnd(index, source);
        lines.reserve(end - start + 32);
        const reason = writers[place]!(batch.lines, start, end, lines);
        if (reason !== null) return refusal(reason, this.shape.columns[place]!.name);
      }
      lines.byte(place === sources.length - 1 ? LF : COMMA);
    }
    starts[sources.length] = lines.length;
    return null;
  }

  /** Repeats the joined cells of the last line. */
  private writeKeys(placeInPart: number): void {
    const { keys, lines, starts, joined } = this;
    if (joined.length === 0) return;
    keys.reserve(lines.length - starts[0]! + 16);
    keys.integer(placeInPart);
    for (let i = 0; i < joined.length; i++) {
      const place = joined[i]!;
      keys.byte(COMMA);
      keys.copy(lines.bytes, starts[place]!, starts[place + 1]! - 1);
    }
    keys.byte(LF);
  }

  /** The values of the last line. */
  private sample(): TableSample["values"] {
    const { lines, starts } = this;
    const entries = this.shape.columns.flatMap(({ name, limit }, place): Array<[string, string | null]> => {
      const [start, end] = [starts[place]!, starts[place + 1]! - 1];
      if (INEXACT.includes(limit.kind) || end - start > MAX_SAMPLED_BYTES) return [];
      // The file's name and the import's number differ in every copy of a file.
      if (this.plan.columns[this.shape.columns[place]!.source]!.constant !== undefined) return [];
      const cell = lines.bytes.toString("utf8", start, end);
      if (lines.bytes[start] === QUOTE) return [[name, cell.slice(1, -1).replaceAll('""', '"')]];
      if (cell === "NULL") return [[name, null]];
      return [[name, limit.kind === "datetime" || limit.kind === "timestamp" ? withSeparators(cell) : cell]];
    });
    return Object.fromEntries(entries);
  }
}
