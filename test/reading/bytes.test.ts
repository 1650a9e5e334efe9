import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { unpackArchive } from "@/lib/reading/archive";
import { rawBlocks } from "@/lib/reading/bytes";
import { checkCases, gbk } from "./cases";
import { fileOf, folder, load, repeat } from "./load";
import { workbookOf, zipOf } from "./workbook";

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
  "Cyrillic is not passed off as Western": { file: Buffer.from("c8ecff2cc3eef0eee40ac8e2e0ed2c310a", "hex"), fails: ["ENCODING_NEEDED"] },
  "nor is damaged GBK": { file: Buffer.concat([gbk("姓名,城市\n王小明,北京"), Buffer.from("ca0a", "hex")]), fails: ["ENCODING_NEEDED"] },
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
  "a cut-off workbook": { file: workbookOf({ a: sheet }).subarray(0, 400), fails: ["FILE_DAMAGED"] },
}));

describe("zip files", () => {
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
