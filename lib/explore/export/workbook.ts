import { writeXlsxStream } from "hucre/xlsx";
import type { Field } from "../columns";
import { cellTooLong } from "../errors";
import type { Cell } from "../types";

const MAX_CELL_LENGTH = 32_767;
/** Excel keeps this many digits of a number, and turns the rest into zeros. */
const EXACT_DIGITS = 15;
/** Excel's calendar is wrong before March 1900. */
const FIRST_DAY = "1900-03";
const WIDTHS: Partial<Record<Field["type"], number>> = { timestamp: 21, date: 12, text: 20 };

function numberFormat(field: Field): string | undefined {
  if (field.type === "decimal") return `0.${"0".repeat(Math.min(field.scale, 30))}`.replace(/\.$/, "");
  const formats = { integer: "0", date: "yyyy-mm-dd", timestamp: "yyyy-mm-dd hh:mm:ss" };
  return formats[field.type as keyof typeof formats];
}

/** What Excel cannot hold exactly as a number or a date, it gets as text. */
function sheetValue({ name, type }: Field, value: Cell): Cell | Date {
  if (typeof value !== "string") return value;
  if (type === "text") {
    if (value.length > MAX_CELL_LENGTH) throw cellTooLong(name, MAX_CELL_LENGTH);
    return value;
  }
  if (type === "integer" || type === "decimal") {
    const digits =
      value.length > EXACT_DIGITS ? value.replace(/\.0*$|(?<=\.\d*)0+$/, "").replace(/^[-0.]+|\./g, "") : "";
    return digits.length > EXACT_DIGITS ? value : Number(value);
  }
  if (value < FIRST_DAY || /\.\d{6}/.test(value)) return value;
  // A sheet has no zones: it shows what the dataset's clocks showed.
  return new Date(type === "date" ? value : value.replace(/(Z|[+-][\d:]+)$/, "Z"));
}

export function writeWorkbook(fields: readonly Field[], batches: AsyncIterable<Cell[][]>): ReadableStream<Uint8Array> {
  async function* rows(): AsyncGenerator<Array<Cell | Date>> {
    for await (const batch of batches) {
      for (const row of batch) yield fields.map((field, index) => sheetValue(field, row[index] as Cell));
    }
  }
  const columns = fields.map((field) => ({
    header: field.name,
    numFmt: numberFormat(field),
    width: WIDTHS[field.type] ?? 14,
  }));
  return writeXlsxStream(rows(), { name: "Sheet1", columns, freezePane: { rows: 1 } });
}
