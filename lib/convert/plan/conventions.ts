import type { Layout } from "@/lib/core/dataset/layout";
import type { DecimalSeparator } from "@/lib/core/values/numbers";
import type { DateOrder } from "@/lib/core/values/time-cursor";
import { handlerOf } from "@/lib/formats/registry";
import type { Format } from "@/lib/formats/types";
import { dateOrderConflict, dateOrderMixed, dateOrderNeeded, decimalMarkNeeded } from "../errors";
import type { PlanRequest } from "../types";
import type { NumberProfile } from "./number-profile";
import type { TimeProfile } from "./time-profile";

type Remembered = Layout["remembered"];

/** A format without a delimiter counts as a comma file does. */
export function delimiterOf(format: Format): string {
  return handlerOf(format).delimiterOf?.(format) ?? ",";
}

/** Day or month first, for the whole file. Undefined if no date has needed it yet. */
export function settleDateOrder(
  { file, definition, layout, replayOf }: PlanRequest,
  columns: Array<{ name: string; times: TimeProfile }>,
): { order?: DateOrder; remembered?: DateOrder } {
  const before = layout?.remembered.dateOrder;
  const given = definition.read.dateOrder;
  const dmy = columns.find(({ times }) => times.only.dmy)?.times.only.dmy;
  const mdy = columns.find(({ times }) => times.only.mdy)?.times.only.mdy;
  if (given) {
    const [agreeing, contrary, other] = given === "dmy" ? ([dmy, mdy, "mdy"] as const) : ([mdy, dmy, "dmy"] as const);
    // Such a file would have its ambiguous dates swapped. A replay is exempt, as it holds only the odd records.
    if (contrary && !agreeing && !replayOf) throw dateOrderConflict(file.name, given, other, contrary);
    return { order: given, remembered: given };
  }
  if (dmy && mdy) throw dateOrderMixed(file.name, dmy, mdy);
  const order = dmy ? "dmy" : mdy ? "mdy" : before;
  const unclear = columns.find(({ times }) => times.ambiguous);
  if (order === undefined && unclear) throw dateOrderNeeded(file.name, unclear.name, unclear.times.ambiguous!);
  // A dataset that gets both kinds of file cannot vouch for the next one.
  return { order, remembered: before === undefined || before === order ? order : undefined };
}

/** The decimal separator that a column's own values speak for. */
export function ownDecimalSeparator({ only }: NumberProfile): DecimalSeparator | undefined {
  return only["."] === only[","] ? undefined : only["."] > only[","] ? "." : ",";
}

/** The decimal separator of each column of numbers. It is undefined where no number has needed it yet. */
export function settleDecimalSeparators(
  { file, definition, layout }: PlanRequest,
  format: Format,
  columns: Array<{ name: string; numbers: NumberProfile }>,
): { marks: Map<string, DecimalSeparator | undefined>; remembered: Remembered["decimals"] } {
  const delimiter = delimiterOf(format);
  const given = definition.read.decimalMark;
  const before = layout?.remembered.decimals;
  const shown = new Set(columns.flatMap(({ numbers }) => ownDecimalSeparator(numbers) ?? []));
  const usual = before?.delimiter === delimiter ? before.mark : delimiter === "," ? "." : undefined;
  const ofFile = given ?? (shown.size === 0 ? usual : shown.size === 1 ? [...shown][0] : undefined);

  const markOf = ({ name, numbers }: (typeof columns)[number]): DecimalSeparator | undefined => {
    const { ambiguous, firstAmbiguous, only, stats } = numbers;
    const own = ownDecimalSeparator(numbers);
    if (given || !firstAmbiguous) return given ?? own ?? ofFile;
    // A stray value must not turn the meaning of many others around.
    const outvoted = usual !== undefined && own !== usual && own !== undefined && ambiguous > 10 * only[own];
    if (own && Math.min(only["."], only[","]) === 0 && !outvoted) return own;
    if (own === undefined && only["."] === 0) {
      if (ofFile && !(ofFile === "," && usual === ".")) return ofFile;
      // Where decimals have commas, spreadsheets write semicolons. Elsewhere 1.234 is what it seems.
      if (shown.size === 0 && delimiter !== ";" && stats[","].marked === 0) return ".";
    }
    if (own !== undefined && own === usual) return own;
    throw decimalMarkNeeded(file.name, name, firstAmbiguous);
  };
  const marks = new Map(columns.map((column) => [column.name, markOf(column)]));
  return {
    marks,
    remembered:
      ofFile && (given || shown.size === 1) ? { mark: ofFile, delimiter } : shown.size > 1 ? undefined : before,
  };
}
