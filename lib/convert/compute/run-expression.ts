import type { Column, Layout } from "@/lib/core/dataset/layout";
import { QUOTE } from "@/lib/core/values/ascii";
import { secondsOfSqlTime, sqlTime, wallOf } from "@/lib/core/values/clock";
import { asBuffer } from "@/lib/formats/bytes";
import type { Batch } from "../encode/batch";
import { freeNow } from "../encode/free-now";
import { tooCostly } from "./errors";
import { type Share, safeGroups } from "./safe-groups";
import type { ExpressionPlan } from "./schema";
import type { Call, Evaluate, TypedExpression } from "./types";

const MAX_CHUNK_RESULT_BYTES = 128 * 2 ** 20;
const MAX_CHUNK_MS = 60_000;
/** The control characters that no expression can hold or make. */
const SEPARATORS = [1, 2, 3, 4, 5, 6, 7, 8];

/** One expression's results, by row of the batch. A row has no length for NULL, and a start of 0 if it failed. */
export class Results {
  readonly starts: Int32Array;
  readonly ends: Int32Array;
  bytes: Buffer = Buffer.alloc(0);
  private readonly parts: Buffer[] = [];
  private length = 0;

  constructor(rows: number) {
    this.starts = new Int32Array(rows);
    this.ends = new Int32Array(rows);
  }

  failed(row: number): boolean {
    return this.starts[row] === 0;
  }

  /** Takes in the bytes that a call for `rows` gave. */
  add(rows: Int32Array, part: Buffer, separator: number): void {
    if (this.place(rows, part, separator) !== part.length + 1)
      throw new Error("an expression did not give one result for each row");
    this.parts.push(part);
    this.length += part.length;
  }

  /** Sets `bytes`, once all parts are in. */
  join(): this {
    this.bytes = this.parts.length === 1 ? this.parts[0]! : Buffer.concat(this.parts);
    return this;
  }

  free(): void {
    freeNow([this.starts, this.ends, ...this.parts].map(({ buffer }) => buffer));
  }

  /** Returns how far it has read. */
  private place(rows: Int32Array, part: Buffer, separator: number): number {
    const { starts, ends, length: offset } = this;
    const { length } = part;
    let at = 0;
    for (let i = 0; i < rows.length; i++, at++) {
      const start = at;
      while (at < length && part[at] !== separator) at++;
      if (at === start) continue;
      starts[rows[i]!] = offset + start + 1;
      ends[rows[i]!] = offset + at;
    }
    return at;
  }
}

export function typedOver({ text, reads }: ExpressionPlan, columns: Column[]): TypedExpression {
  return { text, inputs: reads.map(({ name, column, blank }) => ({ name, type: blank ? null : columns[column]! })) };
}

/** Copies the cells without their quotes, each followed by the separator. Returns their length. */
function copyCells(batch: Batch, rows: Int32Array, column: number, separator: number, to: Buffer): number {
  const { bytes } = batch.lines;
  let length = 0;
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i]!;
    const start = batch.cellStart(row, column);
    const end = batch.cellEnd(row, column);
    if (bytes[start] === QUOTE) {
      for (let at = start + 1; at < end - 1; at++) if ((to[length++] = bytes[at]!) === QUOTE) at++;
    } else if (!batch.isNull(row, column)) for (let at = start; at < end; at++) to[length++] = bytes[at]!;
    to[length++] = separator;
  }
  return length;
}

function joinCells(batch: Batch, { rows, inputBytes }: Share, column: number, separator: number): Buffer {
  const joined = Buffer.allocUnsafeSlow(inputBytes + rows.length);
  return joined.subarray(0, copyCells(batch, rows, column, separator, joined) - 1);
}

/** An expression sees times as the zone's clocks show them. */
function asWallTimes(joined: Buffer, separator: number, clock: Layout["clock"]): Uint8Array {
  const mark = String.fromCharCode(separator);
  const asWall = (stored: string): string =>
    stored && sqlTime(wallOf(clock, secondsOfSqlTime(stored))) + stored.slice(19);
  return new TextEncoder().encode(joined.toString("latin1").split(mark).map(asWall).join(mark));
}

/** Runs the expressions of one chunk, which share its limits on time and memory. */
export class ExpressionRunner {
  private resultBytes = 0;
  private spentMs = 0;

  /** A plan without expressions needs no `evaluate`. */
  constructor(private readonly evaluate: Evaluate | undefined) {}

  /** The results of each expression. */
  async run(expressions: ExpressionPlan[], batch: Batch, { columns, clock }: Layout): Promise<Results[]> {
    const lines = batch.lines.written();
    const unused = SEPARATORS.find((byte) => !lines.includes(byte));
    const separator = unused ?? SEPARATORS[0]!;
    const storesUtc = clock.offset === 0 && clock.zone !== "UTC";
    function callFor(share: Share): Call {
      const expression = expressions[share.place]!;
      const joined = expression.reads.map(({ column }) => {
        const cells = joinCells(batch, share, column, separator);
        return storesUtc && columns[column]!.type === "timestamp" ? asWallTimes(cells, separator, clock) : cells;
      });
      return { expression: typedOver(expression, columns), rows: share.rows.length, separator, columns: joined };
    }
    const results = expressions.map(() => new Results(batch.count));
    for (const group of safeGroups(expressions, batch, unused ? undefined : separator)) {
      for (const [index, { bytes, spentMs }] of (await this.evaluate!(group.map(callFor))).entries()) {
        const { place, rows } = group[index]!;
        this.spentMs += spentMs;
        this.resultBytes += bytes.length;
        if (this.resultBytes > MAX_CHUNK_RESULT_BYTES || this.spentMs > MAX_CHUNK_MS)
          throw tooCostly(expressions[place]!.text);
        results[place]!.add(rows, asBuffer(bytes), separator);
      }
    }
    return results.map((each) => each.join());
  }
}
