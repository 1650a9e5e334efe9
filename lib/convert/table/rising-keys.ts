import { COMMA, ZERO } from "@/lib/core/values/ascii";
import { joinedColumns } from "./joined-columns";
import type { Shape } from "./schema";
import type { Lines } from "./types";

/** A double holds every whole number of this many digits. */
const MAX_DIGITS = 15;

/** Whether the only thing to compare is one whole number, which needs no collation and so no server. */
function hasOnlyWholeKey(shape: Shape): boolean {
  const joined = joinedColumns(shape);
  const isAlone = shape.otherKeys.length + shape.foreignKeys.length === 0;
  return isAlone && shape.key?.ordered === true && joined[0]!.limit.kind === "integer" && joined.length === 1;
}

/** The values in a part's `keys`, if they are whole numbers that rise from row to row, as exported ids do. */
export function risingKeysOf(shape: Shape, { bytes, ends }: Lines): Float64Array | undefined {
  if (!hasOnlyWholeKey(shape)) return undefined;
  const values = new Float64Array(ends.length);
  for (let place = 0, previous = -1; place < ends.length; place++) {
    const end = ends[place]! - 1;
    let value = 0;
    for (let at = end - 1, weight = 1; bytes[at] !== COMMA; at--, weight *= 10) {
      const digit = bytes[at]! - ZERO;
      if (digit < 0 || digit > 9 || end - at > MAX_DIGITS) return undefined;
      value += digit * weight;
    }
    if (value <= previous) return undefined;
    values[place] = previous = value;
  }
  return values;
}
