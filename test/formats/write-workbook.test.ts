import ExcelJS from "exceljs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { quoteCell } from "@/lib/core/values/output";
import { writeWorkbook } from "@/lib/formats/xlsx/write-workbook";
import { repeat } from "./load";
import { csvOf } from "./read-sheet";
import { ESCAPES, joined, oneOf, WORDS } from "./xml-samples";

describe("a written workbook", () => {
  const written = async (types: string[], csv: string) => {
    const columns = types.map((type, n) => ({
      name: `c${n}`,
      type,
      width: 9,
      format: /date|time/.test(type) ? "yyyy-mm-dd hh:mm:ss" : undefined,
    }));
    return Buffer.from(await new Response(writeWorkbook("a", columns as never, [Buffer.from(csv)])).arrayBuffer());
  };
  async function readByExcelJs(book: Buffer) {
    const { worksheets } = await new ExcelJS.Workbook().xlsx.load(book as never);
    return worksheets[0]!
      .getSheetValues()
      .slice(2)
      .map((row) => Array.from(row as unknown[]).slice(1));
  }

  it("gives back any text, over several pieces and beyond column Z", async () => {
    const parts = [...WORDS, ...ESCAPES, "<", "=", "\0", "\x1f", "\uffff", "\ufffe", "\ufffd", "_", "x004", "1_"];
    const texts = fc
      .sample(joined(oneOf(...parts), 6), { numRuns: 997, seed: 1 })
      .map((inner) => quoteCell(`x${inner}x`));
    const csv = repeat(2500, (row) => `${Array.from({ length: 30 }, (_, n) => texts[(row * 30 + n) % 997])}\n`);
    const read = await csvOf(await written(Array(30).fill("text"), csv));
    expect(read.slice(read.indexOf("\n") + 1) === csv).toBe(true);
  });

  it("holds times to the millisecond, as ExcelJS reads them", async () => {
    const times = fc.sample(
      fc.date({ min: new Date("1900-03-01"), max: new Date("9999-12-31"), noInvalidDate: true }),
      { numRuns: 500, seed: 1 },
    );
    const book = await written(["timestamp"], times.map((time) => `${time.toISOString()}\n`).join(""));
    expect((await readByExcelJs(book)).flat()).toEqual(times);
  });

  it("holds as text what Excel could not hold exactly", async () => {
    const types = ["timestamp", "date", "integer", "decimal", "float", "boolean", "text"];
    const book = await written(
      types,
      '2026-03-01T09:05:00+08:00,2026-03-01,-123456789012345,1.500000000000000000,1e-7,true," =1"\n' +
        "2026-03-01T09:05:00.000001Z,1900-02-28,1234567890123456,0.1234567890123456,,false,007\n",
    );
    expect(await readByExcelJs(book)).toEqual([
      [new Date("2026-03-01T09:05:00Z"), new Date("2026-03-01"), -123_456_789_012_345, 1.5, 1e-7, true, " =1"],
      ["2026-03-01T09:05:00.000001Z", "1900-02-28", "1234567890123456", "0.1234567890123456", undefined, false, "007"],
    ]);
  });
});
