import ExcelJS from "exceljs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { MAX_RECORD_BYTES } from "@/lib/core/limits";
import { Output } from "@/lib/core/values/output";
import { numberCell, quoted } from "@/lib/formats/sheets";
import { DateCells } from "@/lib/formats/xlsx/date-cells";
import { numberStyle, numberText, plainWhole } from "@/lib/formats/xlsx/numbers";
import { load } from "./load";
import { blocksOf, csvOf } from "./read-sheet";
import { zipOf } from "./workbook";
import { element, oneOf, richText, sheet } from "./xml-samples";
import { parsed } from "./xml-tokens";

const FORMATS = ["General", "yyyy-mm-dd hh:mm", "00000", "[h]:mm"];

function bookOf(sheetXml: string, textsXml: string): Buffer {
  const relation = (type: string) => `<Relationship Id="${type}" Type="a/${type}" Target="${type}.xml"/>`;
  const formats = FORMATS.map((code, n) => `<numFmt numFmtId="${n}" formatCode="${code}"/>`);
  return zipOf([
    ["[Content_Types].xml", "<Types/>"],
    ["xl/workbook.xml", '<workbook><sheet name="a" r:id="worksheet"/></workbook>'],
    ["xl/_rels/workbook.xml.rels", `<a>${["worksheet", "styles", "sharedStrings"].map(relation).join("")}</a>`],
    [
      "xl/styles.xml",
      `<a><numFmts>${formats}</numFmts><cellXfs>${FORMATS.map((_, n) => `<xf numFmtId="${n}"/>`)}</cellXfs></a>`,
    ],
    ["xl/worksheet.xml", sheetXml],
    ["xl/sharedStrings.xml", textsXml],
  ]);
}

/** The same reading, done the plain way: by a general parser, and with strings. */
function plainCsv(sheetXml: string, textsXml: string): string {
  const unescape = (raw: string) =>
    raw.replace(/_x([\dA-Fa-f]{4})_/g, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
  const [texts, lines] = [[] as string[], [] as string[]];
  let [runs, cells, column, inPhonetics] = [[] as string[], [] as string[], -1, false];
  let [style, type]: Array<string | undefined> = [];
  for (const { open, close, attributes: [r, s, t] = [], textBefore } of [...parsed(textsXml), ...parsed(sheetXml)]) {
    if ((open ?? close) === "rPh") inPhonetics = open !== undefined;
    if (open === "si" || open === "c") runs = [];
    if (close === "v" || (close === "t" && !inPhonetics)) runs.push(textBefore);
    if (close === "si") texts.push(runs.map(unescape).join(""));
    if (open === "row") [cells, column, lines.length] = [[], -1, r ? Number(r) - 1 : lines.length];
    if (close === "row") lines.push(cells.join(","));
    if (open === "c")
      [style, type, column] = [s, t, r ? r.charCodeAt(r.length - 2) - 65 + 26 * (r.length - 2) : column + 1];
    const stored = runs.join("");
    if (close !== "c" || stored === "") continue;
    const code = FORMATS[Number(style ?? 0)];
    if (type === "s") cells[column] = quoted(texts[Number(stored)]!);
    else if (type === "b") cells[column] = quoted(String(stored !== "0"));
    else if (type && type !== "n") cells[column] = quoted(unescape(stored));
    else
      cells[column] = numberCell(numberText(plainWhole(stored.trim()), code ? numberStyle(0, code) : undefined, false));
  }
  return Array.from(lines, (line) => `${line ?? ""}\n`).join("");
}

describe("a sheet", () => {
  it("gives the lines that a general parser gives", async () => {
    const texts = fc
      .array(element("si", {}, richText), { minLength: 3 })
      .map((items) => `<sst>${items.join("\n")}</sst>`);
    await fc.assert(
      fc.asyncProperty(sheet, texts, async (sheetXml, textsXml) => {
        expect(await csvOf(bookOf(sheetXml, textsXml))).toBe(plainCsv(sheetXml, textsXml));
      }),
      { numRuns: 100, seed: 1 },
    );
  });

  it("gives the same dates by its quick way as by the general one", () => {
    const ms = fc.oneof(
      oneOf(0, 0.2, 0.5, 86_399_999.9),
      fc.nat(86_400_000),
      fc.nat(1e9).map((n) => n / 12),
    );
    const day = fc.oneof(fc.nat(100), fc.nat(60_000), fc.nat(3e6));
    const cases = fc.sample(fc.tuple(day, ms, fc.boolean(), oneOf("date", "timestamp")), { numRuns: 3000, seed: 1 });
    const writers = [new DateCells(false), new DateCells(true)];
    const quick = cases.filter(([days, millis, from1904, shows]) => {
      const [stored, out] = [new Output(1), new Output(1)];
      stored.text(String(days + millis / 86_400_000));
      if (!writers[Number(from1904)]!.write(stored, shows === "date", out)) return false;
      expect(out.written().toString()).toBe(quoted(numberText(stored.written().toString(), { shows }, from1904)));
      return true;
    });
    expect(quick.length).toBeGreaterThan(1500);
  });

  it("finds a merged range and a bare formula on the border between two pieces", async () => {
    const rows = '<row><c><v>1</v></c></row><row><c r="B2"><v>2</v></c>';
    const ending = '<c r="C2"><x:f>A1</x:f></c></row></sheetData><mergeCell ref="A1:A2"/></a>';
    for (const before of [12, 20, ending.indexOf("geCell")]) {
      const book = bookOf(`<a><sheetData>${rows}`.padEnd(2 ** 20 - before) + ending, "<sst/>");
      expect(await csvOf(book)).toBe("1\n1,2\n");
      expect((await load(book, { read: { header: false } })).warnings).toContain("FORMULAS_WITHOUT_RESULT");
    }
  });

  it("comes in small blocks, however often it repeats a long text", async () => {
    const book = bookOf(
      `<a>${'<row><c t="s"><v>0</v></c></row>'.repeat(20_000)}</a>`,
      `<a><si><t>${"x".repeat(1e6)}</t></si></a>`,
    );
    for await (const { bytes } of blocksOf(book)) return expect(bytes.length).toBe(1e6 + 3);
    expect.unreachable();
  });

  it.each([
    ["a text", `<c t="str"><v>${"x".repeat(2 * MAX_RECORD_BYTES)}</v></c>`, "WORKBOOK_TOO_LARGE"],
    ["a comment", `<!--${"<".repeat(2 * MAX_RECORD_BYTES)}-->`, "WORKBOOK_TOO_LARGE"],
    ["the runs of a cell", `<c t="inlineStr">${`<t>${"x".repeat(1e6)}</t>`.repeat(5)}</c>`, "RECORD_TOO_LARGE"],
    ["a row's shared texts", '<c t="s"><v>0</v></c>'.repeat(5), "RECORD_TOO_LARGE"],
    ["a column's number", '<c r="ZZZZ1"><v>1</v></c>', "FILE_DAMAGED"],
    ["a text's number", '<c t="s"><v>1</v></c>', "FILE_DAMAGED"],
    ["a row's number", '</row><row r="99999999">', "FILE_DAMAGED"],
  ])("is refused for the size of %s", async (_, cells, code) => {
    const book = bookOf(`<a><row>${cells}</row></a>`, `<a><si><t>${"x".repeat(1e6)}</t></si></a>`);
    await expect(csvOf(book)).rejects.toMatchObject({ code });
  });

  it("is read as ExcelJS writes it", async () => {
    const book = new ExcelJS.Workbook();
    const at = new Date("2026-03-01T09:05:00Z");
    book
      .addWorksheet("a")
      .addRows([[at, 12.5, true, "<a & b>", { richText: [{ text: "订" }, { text: "单", font: { bold: true } }] }]]);
    expect(await csvOf(Buffer.from(await book.xlsx.writeBuffer()))).toBe(
      '"2026-03-01 09:05:00",12.5,"true","<a & b>","订单"\n',
    );
  });
});
