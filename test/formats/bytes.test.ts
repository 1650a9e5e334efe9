import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import iconv from "iconv-lite";
import { describe, expect, it } from "vitest";
import { unpackArchive } from "@/lib/formats/archive";
import { rawBlocks, readHead } from "@/lib/formats/bytes";
import { textBlocks } from "@/lib/formats/text";
import { checkCases, gbk } from "./cases";
import { fileOf, folder, load, repeat } from "./load";
import { workbookOf, zipOf } from "./workbook";

const { encode } = iconv;
const text = "城市,n\n北京,1\n";
const gives = { names: ["城市", "n"], rows: [["北京", "1"]] };
const padding = repeat(1500, (i) => `${"x".repeat(800)},${i}\n`);

// prettier-ignore
describe("encodings", () => checkCases({
  "GBK in gzip": { file: gzipSync(gbk(text)), gives },
  "UTF-16, big-endian": { file: Buffer.from(`\ufeff${text}`, "utf16le").swap16(), gives },
  "UTF-16 without a mark": { file: Buffer.from("name,n\r\nZoë,1\r\n", "utf16le"), gives: { rows: [["Zoë", "1"]] } },
  "a mark outranks a stored setting": { file: `\ufeff${text}`, read: { encoding: "gbk" }, gives },
  "four-byte characters under the name gbk": {
    file: Buffer.from("610a95328236", "hex"), read: { encoding: "GBK" }, gives: { rows: [["𠀀"]] } },
  "another encoding by name": { file: Buffer.from("610acff0e8", "hex"), read: { encoding: "windows-1251" }, gives: { rows: [["При"]] } },
  "Big5": { file: encode("客戶,n\n台灣電力公司,1\n", "big5"), gives: { rows: [["台灣電力公司", "1"]] } },
  "one word of GBK in every record": { file: gbk(`a,n\n${"北京,1\n".repeat(50)}`), gives: { rows: Array(50).fill(["北京", "1"]) } },
  "Shift JIS": { file: encode("店舗,n\nお届け先,1\n", "cp932"), gives: { rows: [["お届け先", "1"]] } },
  "EUC-KR": { file: encode("이름,n\n김민수,1\n", "cp949"), gives: { rows: [["김민수", "1"]] } },
  "Windows-1251": { file: encode("Имя,Город\nИван,1\n", "win1251"), gives: { rows: [["Иван", "1"]] } },
  "Windows-1250": { file: encode("a,n\nŻabka Łódź,1\nopłata za usługę,2\n", "win1250"), gives: { rows: [["Żabka Łódź", "1"], ["opłata za usługę", "2"]] } },
  "Windows-1252, though it is close": { file: encode("a,n\nEspaña niño,1\n", "win1252"), gives: { rows: [["España niño", "1"]] } },
  "a close call goes to the encoding of earlier files": {
    after: [encode("a,n\nŻabka Łódź usługę,1\n", "win1250")], file: encode("a,n\nGdańsk,1\n", "win1250"), gives: { rows: [["Gdańsk", "1"]] } },
  "a clear case does not": { after: [gbk("a,n\n北京,1\n")], file: encode("a,n\n台灣電力公司,1\n", "big5"), gives: { rows: [["台灣電力公司", "1"]] } },
  "Greek is asked about": { file: encode("Όνομα,Πόλη\nΓιώργος,Αθήνα\n", "win1253"), fails: ["ENCODING_NEEDED"] },
  "so is damaged GBK": { file: Buffer.concat([gbk("姓名,城市\n王小明,北京"), Buffer.from("ca0a", "hex")]), fails: ["ENCODING_NEEDED"] },
  "zero bytes as padding, and DOS's end mark": { file: 'id,name\n1,ab\0\0\n2,"cd"\0\n\0\0\n3,ef\x1a', gives: { rows: [["1", "ab"], ["2", "cd"], ["3", "ef"]] } },
  "the same in GBK": { file: gbk("城市,n\n北京\0\0,1\n\x1a"), gives },
  "the same after JSON": { file: '{"n":1}\n\0\0\x1a', gives: { rows: [["1"]] } },
  "a picture": { file: Buffer.from("89504e470d0a1a0a0000000d49484452000000010000000108060000001f15c489", "hex"), fails: ["FILE_NOT_TEXT"] },
  "an unknown name": { file: text, read: { encoding: "klingon" }, fails: ["ENCODING_UNKNOWN"] },
  "a wrong name": { file: gbk(`a,n\nx,1\n北京,2\n`), read: { encoding: "utf-8" }, fails: ["ENCODING_MISMATCH", /Line 3/] },
  "one bad byte in UTF-8": { file: Buffer.concat([Buffer.from(`${text}上海,2\n`), Buffer.from("\xff,3\n", "latin1")]), fails: ["ENCODING_MISMATCH", /Line 4/] },
  "GBK far down a UTF-8 file": { file: Buffer.concat([Buffer.from(`\ufeff${text}${padding}`), gbk("上海,2\n")]), fails: ["ENCODING_MISMATCH", /Line 1503/] },
  "an old workbook": { file: Buffer.from("d0cf11e0a1b11ae1", "hex"), fails: ["FILE_OLD_WORKBOOK"] },
}));

it("refuses gzip that unpacks without measure", async () => {
  const blocks = rawBlocks(fileOf(Buffer.concat(Array(300).fill(gzipSync(Buffer.alloc(2 ** 20))))), "gzip");
  const drain = async () => {
    while (!(await blocks.next()).done);
  };
  await expect(drain()).rejects.toMatchObject({ code: "FILE_UNPACKS_TOO_LARGE" });
});

it("refuses such a gzip before its blank lines are read as text", async () => {
  const blank = gzipSync(Buffer.alloc(2 ** 20, "\n"));
  const file = fileOf(Buffer.concat([gzipSync("a,b\n1,2\n"), ...Array(300).fill(blank)]));
  let read = 0;
  const drain = async () => {
    for await (const { bytes } of textBlocks(file, { container: "gzip" })) read += bytes.length;
  };
  await expect(drain()).rejects.toMatchObject({ code: "FILE_UNPACKS_TOO_LARGE" });
  expect(read).toBeLessThan(4 * 2 ** 20);
});

it.each([0, 1, 2])("keeps characters whole across the blocks that it reads, shifted by %i", async (shift) => {
  const cells = Array.from({ length: 900 }, (_, n) => String.fromCharCode(0x4e00 + n * 7).repeat(1000));
  const { rows } = await load(`n,${"a".repeat(shift + 1)}\n${repeat(900, (n) => `${n},${cells[n]}\n`)}`);
  expect(rows.map((row) => row[1])).toEqual(cells);
});

const sheet = [
  ["item", "n"],
  ["tea", 3],
];

// prettier-ignore
describe("workbooks", () => checkCases({
  "cells mean what their formats say": {
    file: workbookOf({ 一月: [["Report"], [], ["at", "day", "zip", "sum", "id", "ok", "note", "span"],
      [["46082.378472222219", "yyyy/m/d\\ h:mm"], ["46082", 'yyyy"年"m"月"d"日"'], ["501", "00000"], ["0.30000000000000004", '#,##0.00" days"'], "0048", true, 'a,"b"\nc', ["1.5", "[h]:mm"]],
      [["46083", "yyyy/m/d\\ h:mm"], null, null, ["1.2E-5", "General"]]] }),
    gives: { rowNumbers: [4, 5], skippedLines: 2, rows: [
      ["2026-03-01T09:05:00Z", "2026-03-01", "00501", "0.300000", "0048", true, 'a,"b"\nc', "36:00:00"],
      ["2026-03-02T00:00:00Z", null, null, "0.000012", null, null, null, null]] } },
  "dates counted from 1904": { file: workbookOf({ a: [["day"], [["44620", "d-mmm-yy"]]] }, true), gives: { rows: [["2026-03-01"]] } },
  "a header above rows that leave their last cells out": {
    file: workbookOf({ a: [["a", "b", "c", "d"], ["p", "q"], ["r", "s"], ["t", "u"]] }), gives: { names: ["a", "b", "c", "d"], read: 3 } },
  "empty sheets are passed over": { file: workbookOf({ a: [], b: sheet, c: [] }), gives: { rows: [["tea", "3"]] } },
  "notes are passed over, with a warning": { file: workbookOf({ a: [["Read me"]], b: sheet }), gives: { names: ["item", "n"], warnings: ["SHEETS_LEFT_OUT"] } },
  "a numeric cell keeps its point beside decimal commas": {
    file: workbookOf({ a: [["item", "n"], ["a", 1.234], ["b", "1.300,5"]] }), gives: { rows: [["a", "1.234"], ["b", "1300.500"]] } },
  "two sheets are asked about": { file: workbookOf({ a: sheet, b: sheet }), fails: ["SHEET_NEEDED", /"a", "b".*--sheet/] },
  "a named sheet": { file: workbookOf({ a: [["x"], [1]], b: sheet }), read: { sheet: "B" }, gives: { names: ["item", "n"] } },
  "whole numbers as Java writes them": {
    file: workbookOf({ a: [["sku", "zip", "n"], [["1001.0", "General"], ["501.0", "00000"], ["1.0E7", "General"]], ["A-7", ["2134.0", "00000"], ["-4.0", "0.00"]]] }),
    gives: { types: ["text", "text", "integer"], rows: [["1001", "00501", "10000000"], ["A-7", "02134", "-4"]] } },
  "cells merged downward": {
    file: workbookOf({ a: [["order", "item", "who"], ["SO-1", "tea", "Li"], [null, "rice"], [null, "oil"], [null, "salt"]] }, false, ["C2:C3", "A2:A4"]),
    gives: { rows: [["SO-1", "tea", "Li"], ["SO-1", "rice", "Li"], ["SO-1", "oil", null], [null, "salt", null]] } },
  "a record that is two rows tall is one record": {
    file: workbookOf({ a: [["item", "n"], ["tea", 3], [null], ["rice", 4]] }, false, ["A2:A3", "B2:B3"]), gives: { read: 2 } },
  "formulas with results": {
    file: workbookOf({ a: [["n", "m"], [{ xml: "<f>1+1</f><v>2</v>" }, { xml: '<f>""</f><v></v>', type: "str" }]] }), gives: { rows: [["2", null]], warnings: [] } },
}));

it("names the formulas that have no stored result", async () => {
  const formulas = ["<f>A2*2</f>", "<f>A3*2</f><v></v>", '<f t="shared" si="0"/><v />'];
  const { plan } = await load(workbookOf({ a: [["n", "twice"], ...formulas.map((xml) => [1, { xml }])] }));
  expect(plan.warnings).toMatchObject([
    { code: "FORMULAS_WITHOUT_RESULT", message: expect.stringContaining("B2, B3, B4.") },
  ]);
});

it("reads a sheet as before for a stored plan that has no version", async () => {
  const file = fileOf(
    workbookOf(
      {
        a: [
          [["1.0", "General"], "x"],
          [null, "y"],
        ],
      },
      false,
      ["A1:A2"],
    ),
  );
  const { bytes } = await readHead(
    textBlocks(file, { container: "xlsx", sheet: "a", sheets: ["a"], passedOver: [] }),
    99,
  );
  expect(bytes.toString()).toBe('1.0,"x"\n,"y"\n');
});

it("says that a workbook or a zip is incomplete, wherever it was cut off", async () => {
  const [workbook, zip] = [workbookOf({ a: sheet }), zipOf([["a.csv", text]])];
  for (let length = 4; length < workbook.length; length += 37)
    await expect(load(workbook.subarray(0, length), { name: "a.xlsx" })).rejects.toThrow(/a.xlsx is .*incomplete xlsx/);
  for (let length = 4; length < zip.length; length += 5)
    await expect(unpackArchive(fileOf(zip.subarray(0, length), "a.zip"), folder)).rejects.toThrow(
      /a.zip is .*incomplete zip/,
    );
});

describe("zip files", () => {
  it("may be Deflate64", async () => {
    // "ab\n" and then one match of 2,997 bytes, which is more than plain Deflate can express.
    const pack = () => Buffer.from("4b4ce21a955d4000", "hex");
    const zip = zipOf([["a.csv", "ab\n".repeat(1000)]], { method: 9, pack });
    const [file] = (await unpackArchive(fileOf(zip), folder))!;
    expect(readFileSync(file!.path, "utf8")).toBe("ab\n".repeat(1000));
    const damaged = zipOf([["a.csv", "ab\n"]], { method: 9, pack: () => Buffer.from("ffff", "hex") });
    await expect(unpackArchive(fileOf(damaged), folder)).rejects.toMatchObject({ code: "FILE_DAMAGED" });
  });

  it.each([
    [{ flags: 1 }, "ZIP_ENCRYPTED"],
    [{ method: 14 }, "ZIP_COMPRESSION_UNKNOWN"],
  ])("with %o are refused for that reason", async (options, code) => {
    await expect(unpackArchive(fileOf(zipOf([["a.csv", text]], options)), folder)).rejects.toMatchObject({ code });
  });

  it("give their data files in order, under names of our own", async () => {
    const target = path.join(folder, "unpacked");
    const zip = zipOf([
      ["b10.csv", "10"],
      ["../b2.csv", "2"],
      ["__MACOSX/._b2.csv", ""],
      ["dir/", ""],
      ["README.txt", ""],
      [gbk("账单.csv"), "3"],
    ]);
    const files = (await unpackArchive(fileOf(zip), target))!;
    expect(files.map(({ name, path }) => [name, readFileSync(path, "utf8")])).toEqual([
      ["b2.csv", "2"],
      ["b10.csv", "10"],
      ["账单.csv", "3"],
    ]);
    expect(files.map((file) => path.dirname(file.path))).toEqual([target, target, target]);
  });

  it("leave nothing behind when an entry is damaged", async () => {
    const target = path.join(folder, "damaged");
    const zip = zipOf([
      ["a.csv", "a"],
      ["b.csv", "b"],
    ]);
    zip[zip.lastIndexOf("PK\x01\x02") + 16]! ^= 1;
    await expect(unpackArchive(fileOf(zip), target)).rejects.toMatchObject({ code: "FILE_DAMAGED" });
    expect(readdirSync(target)).toEqual([]);
  });

  it.each([1, 100])("are damaged if an entry of 50 bytes is said to have %i", async (size) => {
    const zip = zipOf([["a.csv", "a".repeat(50)]]);
    zip.writeUInt32LE(size, zip.lastIndexOf("PK\x01\x02") + 24);
    await expect(unpackArchive(fileOf(zip), folder)).rejects.toMatchObject({ code: "FILE_DAMAGED" });
  });

  it("do not include workbooks or plain files", async () => {
    expect(await unpackArchive(fileOf(workbookOf({ a: sheet })), folder)).toBeNull();
    expect(await unpackArchive(fileOf(text), folder)).toBeNull();
  });
});
