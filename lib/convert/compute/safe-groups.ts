// The database cannot stop a function in the middle of a call, so it gets only as many rows at once as are safe.
import type { Batch } from "../encode/batch";
import { freeNow } from "../encode/free-now";
import type { ExpressionPlan } from "./schema";

const MAX_GROUP_BYTES = 128 * 2 ** 20;
const MAX_GROUP_SEARCH_STEPS = 2 ** 30;
/** An expression's growth counts its constants and numbers as if every record were at least this long. */
export const LEAST_RECORD_BYTES = 64;

/** Some rows for one expression. */
export interface Share {
  /** The expression's place among those that are run together. */
  place: number;
  rows: Int32Array;
  /** The length of the cells that it reads in those rows. */
  inputBytes: number;
}

function addLengths(lengths: Float64Array, batch: Batch, column: number): void {
  for (let row = 0; row < batch.count; row++)
    lengths[row]! += batch.cellEnd(row, column) - batch.cellStart(row, column);
}

/** The length of the cells that an expression reads in each row. Infinity if one of them holds the byte `unusable`. */
function inputLengths({ reads }: ExpressionPlan, batch: Batch, unusable: number | undefined): Float64Array {
  const lengths = new Float64Array(batch.count);
  for (const { column } of reads) {
    addLengths(lengths, batch, column);
    if (unusable === undefined) continue;
    for (let row = 0; row < batch.count; row++) {
      const cell = batch.lines.bytes.subarray(batch.cellStart(row, column), batch.cellEnd(row, column));
      if (cell.includes(unusable)) lengths[row] = Infinity;
    }
  }
  return lengths;
}

/** Lists rows, and adds up what they may cost at worst. */
class RowList {
  count = 0;
  inputBytes = 0;
  bytes = 0;
  steps = 0;

  constructor(
    readonly rows: Int32Array,
    private readonly dropped: Uint8Array,
  ) {}

  /** Takes rows from `first` on, as long as their cost is within the limits. Returns the first row that is left. */
  take(lengths: Float64Array, first: number, size: number, searched: number): number {
    let row = first;
    for (; row < lengths.length; row++) {
      const length = Math.max(lengths[row]!, LEAST_RECORD_BYTES);
      const bytes = length * size;
      const steps = length * searched * length * searched;
      if (this.dropped[row] || bytes > MAX_GROUP_BYTES || steps > MAX_GROUP_SEARCH_STEPS) continue;
      if (this.bytes + bytes > MAX_GROUP_BYTES || this.steps + steps > MAX_GROUP_SEARCH_STEPS) break;
      this.rows[this.count++] = row;
      this.inputBytes += lengths[row]!;
      this.bytes += bytes;
      this.steps += steps;
    }
    return row;
  }
}

/**
 * The work of some expressions on the rows that are still in the batch, in groups that are safe to hand over at once.
 * A row that is too long alone, or that holds the byte `unusable`, is in none. A group is valid until the next is asked for.
 */
export function* safeGroups(
  expressions: ExpressionPlan[],
  batch: Batch,
  unusable: number | undefined,
): Generator<Share[]> {
  const list = new RowList(new Int32Array(batch.count * expressions.length), batch.dropped);
  let group: Share[] = [];
  for (const [place, expression] of expressions.entries()) {
    const lengths = inputLengths(expression, batch, unusable);
    for (let row = 0; row < batch.count;) {
      const first = list.count;
      list.inputBytes = 0;
      row = list.take(lengths, row, expression.growth.size, expression.growth.searched);
      if (list.count > first)
        group.push({ place, rows: list.rows.subarray(first, list.count), inputBytes: list.inputBytes });
      if (row === batch.count) break;
      yield group;
      group = [];
      list.count = list.bytes = list.steps = 0;
    }
    freeNow([lengths.buffer]);
  }
  if (group.length > 0) yield group;
  freeNow([list.rows.buffer]);
}
