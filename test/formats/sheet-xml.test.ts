import ExcelJS from "exceljs";
import fc from "fast-check";
import { SaxesParser } from "saxes";
import { describe, expect, it } from "vitest";
import { MAX_RECORD_BYTES } from "@/lib/core/limits";
import { Output, quoteCell } from "@/lib/core/values/output";
import { readHead } from "@/lib/formats/bytes";
import { numberCell, quoted } from "@/lib/formats/sheets";
import { DateCells } from "@/lib/formats/xlsx/date-cells";
import { numberStyle, numberText, plainWhole } from "@/lib/formats/xlsx/numbers";
import { sheetBlocks } from "@/lib/formats/xlsx/sheet";
import { writeWorkbook } from "@/lib/formats/xlsx/write-workbook";
import { MORE, OPEN, shortName, XmlScanner } from "@/lib/formats/xlsx/xml-scanner";
import { fileOf, load, repeat } from "./load";
import { zipOf } from "./workbook";

const oneOf = fc.constantFrom;
const joined = (part: fc.Arbitrary<string>, maxLength = 4) => fc.array(part, { maxLength }).map((all) => all.join(""));
const WORDS = [
  "a",
  " ",
  "\t",
  "\n",
  "\r",
  "\r\n",
  '"',
  "'",
  ",",
  ">",
  "订",
  "é",
  "😀",
  "。",
  "\u3000",
  "\u00a0",
  "\ufeff",
  "\u2003",
];
const ESCAPES = [
  "&amp;",
  "&lt;",
  "&gt;",
  "&quot;",
  "&apos;",
  "&#13;",
  "&#x8BA2;",
  "&#128512;",
  "&#x0041;",
  "_x0041_",
  "_x005F_x0041_",
  "_x",
];
const MARKUP = ["<![CDATA[<b>&amp;\r\n]]]>", "<![CDATA[]]>", "<!-- <c> -->", "<?page <v> ?>"];
const text = joined(oneOf(...WORDS, ...ESCAPES, ...MARKUP), 5);

/** An element in any of the ways that XML allows it to be written. */
function element(
  name: string,
  attributes: Record<string, fc.Arbitrary<string | undefined>>,
  content: fc.Arbitrary<string>,
) {
  const space = oneOf("", "", " ", "\r\n\t");
  const others = { spans: oneOf(undefined, "1:3", "a>b/"), "x14ac:t": oneOf(undefined, "s") };
  const list = fc.record({ ...attributes, ...others }).chain((all) => {
    const given = Object.entries(all).filter(([, value]) => value !== undefined);
    return fc.shuffledSubarray(given, { minLength: given.length });
  });
  return fc
    .tuple(oneOf("", "", "x:"), list, oneOf('"', "'"), space, content, fc.boolean())
    .map(([prefix, given, quote, gap, inner, short]) => {
      const tag =
        prefix + name + given.map(([key, value]) => ` ${gap}${key}${gap}=${gap}${quote}${value}${quote}`).join("");
      return inner === "" && short ? `<${tag}${gap}/>` : `<${tag}${gap}>${inner}</${prefix}${name}${gap}>`;
    });
}

const run = element("t", { "xml:space": oneOf(undefined, "preserve") }, text);
const richText = joined(
  fc.oneof(
    run,
    element(
      "r",
      {},
      run.map((t) => `<rPr><b/></rPr>${t}`),
    ),
    element("rPh", {}, run),
  ),
  3,
);
const NUMBERS = [
  "0",
  "-0",
  "007",
  "12.50",
  "1001.0",
  "1.0E7",
  "-3.25",
  " 4 ",
  ".5",
  "5.",
  "-",
  "0.30000000000000004",
  "46082.378472222219",
  "&#49;2",
];
const number = fc.oneof(
  oneOf(...NUMBERS),
  fc.double({ min: -1e17, max: 1e17 }).map(String),
  fc.integer({ min: 0, max: 99_999 }).map(String),
);
const value = (content: fc.Arbitrary<string>) =>
  fc.tuple(oneOf("", "", "<f>A1&lt;2</f>", "\n  "), element("v", {}, content)).map((parts) => parts.join(""));
const cellWith = (t: fc.Arbitrary<string | undefined>, content: fc.Arbitrary<string>) =>
  element("c", { r: oneOf(undefined, "@"), s: oneOf(undefined, "0", "1", "2", "3", "9"), t }, content);
const cell = fc.oneof(
  cellWith(oneOf(undefined, "n"), value(number)),
  cellWith(oneOf("s", "&#115;"), value(oneOf("0", "1", "2", " 1"))),
  cellWith(oneOf("str", "e", "d"), value(text)),
  cellWith(oneOf("b"), value(oneOf("0", "1", "true"))),
  cellWith(oneOf("inlineStr"), element("is", {}, richText)),
  cellWith(oneOf(undefined, "s"), oneOf("")),
);
/** References are filled in afterwards, and leave gaps. */
const sheet = fc
  .array(element("row", { r: oneOf(undefined, "%") }, joined(cell, 5)), { maxLength: 4 })
  .map((rows) =>
    rows.map((row, n) => {
      let letter = 65;
      return row
        .replace("%", String(3 * n + 2))
        .replaceAll("@", () => `${letter++ - 65 ? "A" : ""}${"HHNTZ"[letter - 66]}1`);
    }),
  )
  .map((rows) => `\ufeff<?xml version="1.0"?>\r\n<worksheet><sheetData>${rows.join("\n")}</sheetData></worksheet>\n`);

type Token = { open?: string; close?: string; attributes?: Array<string | undefined>; textBefore: string };

function parsed(xml: string): Token[] {
  const [parser, tokens] = [new SaxesParser(), [] as Token[]];
  let textBefore = "";
  const add = (token: object) => {
    tokens.push({ ...token, textBefore: tokens.length > 0 ? textBefore : "" });
    textBefore = "";
  };
  const local = (name: string) => name.split(":").at(-1);
  for (const event of ["text", "cdata"] as const) parser.on(event, (more) => (textBefore += more));
  parser.on("opentag", ({ name, attributes: { r, s, t } }) => add({ open: local(name), attributes: [r, s, t] }));
  parser.on("closetag", ({ name }) => add({ close: local(name) }));
  parser.write(xml).close();
  return tokens;
}

const NAMES = ["row", "c", "v", "f", "is", "t", "r", "rPr", "rPh", "b"];

function scanned(xml: string | Buffer, pieceBytes: number): Token[] {
  const [scanner, bytes, out, tokens] = [new XmlScanner("a.xlsx"), Buffer.from(xml), new Output(1), [] as Token[]];
  function take() {
    for (let found; (found = scanner.next()) !== MORE; out.length = 0) {
      const { starts, ends } = scanner;
      const name = NAMES.find((known) => shortName(known) === scanner.name) ?? "other";
      const attributes = [0, 1, 2].map((n) =>
        starts[n] ? scanner.bytes.toString("utf8", starts[n], ends[n]) : undefined,
      );
      tokens.push({
        ...(found === OPEN ? { open: name, attributes } : { close: name }),
        textBefore: out.written().toString(),
      });
      scanner.text = out;
    }
  }
  for (let at = 0; at < bytes.length; at += pieceBytes, take()) scanner.feed(bytes.subarray(at, at + pieceBytes));
  scanner.feed();
  take();
  scanner.checkComplete();
  return tokens;
}

describe("the XML scanner", () => {
  it("equals a general parser, wherever the pieces are cut", () => {
    const known = (name?: string) => name && (NAMES.includes(name) ? name : "other");
    fc.assert(
      fc.property(sheet, fc.integer({ min: 1, max: 200 }), (xml, pieceBytes) => {
        const expected = parsed(xml).map((token) => ({ ...token, open: known(token.open), close: known(token.close) }));
        expect(scanned(xml, pieceBytes)).toEqual(expected);
      }),
      { numRuns: 200, seed: 1 },
    );
  });

  it.each([
    "",
    "text",
    "<a><c></a></c>",
    "<a></a></a>",
    "<a><c>",
    "<a></a",
    "<a><c r=1/></a>",
    "<a><c r/></a>",
    '<a><c r="1/></a>',
    '<a><c r="1"s="2"/></a>',
    "<a>< c/></a>",
    "<a>1 & 2</a>",
    "<a>&nbsp;</a>",
    "<a>&#xD800;&#0;</a>",
    "<a>&#1f;</a>",
    "<a><![CDATA[x</a>",
    "<a><!-- x</a>",
    '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>',
  ])("refuses %j, as that does", (xml) => {
    expect(() => parsed(xml)).toThrow();
    for (const pieceBytes of [1, 99]) expect(() => scanned(xml, pieceBytes)).toThrow("damaged");
  });

  it("refuses bytes that are not UTF-8, and XML that is nested too deep", () => {
    expect(() => scanned(Buffer.from("<a>\xb6\xa9</a>", "latin1"), 3)).toThrow("damaged");
    expect(() => scanned("<a>".repeat(65) + "</a>".repeat(65), 99)).toThrow("damaged");
  });
});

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

const blocksOf = (book: Buffer, name = "a") =>
  sheetBlocks(fileOf(book, "a.xlsx"), { container: "xlsx", sheet: name, sheets: [], passedOver: [], version: 2 });
const csvOf = async (book: Buffer, name?: string) => (await readHead(blocksOf(book, name), 1e8)).bytes.toString();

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
