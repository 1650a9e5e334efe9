import { damagedFile, emptyFile, recordTooLarge, whichSheet } from "../errors";
import { MAX_FIELDS, MAX_RECORD_BYTES } from "../limits";
import type { Block, InputFile } from "../types";
import { Zip } from "../zip";
import { numberText } from "./numbers";
import { readSharedTexts, readStyles, readWorkbook } from "./workbook";
import { unescapeText, walkPart } from "./xml";

const MAX_SHEET_ROWS = 2 ** 24;
const BLOCK_CHARACTERS = 65_536;

async function hasValues(file: InputFile, zip: Zip, part: string): Promise<boolean> {
  let found = false;
  for await (const _ of walkPart(file, zip, part, { open: (name) => (found ||= name === "v" || name === "is") }))
    if (found) break;
  return found;
}

/** The sheet that was asked for, by name or number, or else the only visible one that holds anything. */
export async function chooseSheet(file: InputFile, asked: string | undefined): Promise<string> {
  const zip = await Zip.open(file);
  try {
    const { sheets } = await readWorkbook(file, zip);
    if (asked !== undefined) {
      const sheet =
        sheets.find(({ name }) => name.trim().toLowerCase() === asked.trim().toLowerCase()) ??
        sheets[Number(asked) - 1];
      if (sheet === undefined)
        throw whichSheet(
          file.name,
          sheets.map(({ name }) => name),
          asked,
        );
      return sheet.name;
    }
    const names: string[] = [];
    for (const { name, part, hidden } of sheets) if (!hidden && (await hasValues(file, zip, part))) names.push(name);
    if (names.length === 1) return names[0]!;
    throw names.length === 0 ? emptyFile(file.name) : whichSheet(file.name, names);
  } finally {
    zip.close();
  }
}

/** From 0, for a reference such as `AB12`. */
function columnOf(reference: string): number {
  let column = 0;
  for (let i = 0; reference.charCodeAt(i) > 64; i++) column = column * 26 + (reference.charCodeAt(i) & 31);
  return column - 1;
}

function asCsv(text: string): string {
  return /[",\r\n]/.test(text) ? `"${text.trim().replaceAll('"', '""')}"` : text;
}

/** A sheet as CSV, with one record for each of its rows, so that it takes the way of any other file. */
export async function* sheetBlocks(file: InputFile, sheetName: string): AsyncGenerator<Block> {
  const zip = await Zip.open(file);
  try {
    const workbook = await readWorkbook(file, zip);
    const [styles, sharedText] = [await readStyles(file, zip, workbook), await readSharedTexts(file, zip, workbook)];
    const damaged = (cause: string): never => {
      throw damagedFile(file.name, "xlsx", cause);
    };
    let [lines, line, value, row, column, written] = ["", "", "", 0, -1, 0];
    let cell: Record<string, string> = {};
    let [inValue, inPhonetics] = [false, false];
    const cellText = (): string => {
      if (cell.t === undefined || cell.t === "n")
        return numberText(value.trim(), styles[Number(cell.s ?? 0)], workbook.from1904);
      if (cell.t === "b") return String(value === "1" || value === "true");
      return asCsv(cell.t === "s" ? (sharedText(Number(value)) ?? damaged("no such text")) : unescapeText(value));
    };
    const pieces = walkPart(file, zip, workbook.sheets.find(({ name }) => name === sheetName)!.part, {
      open(name, attributes) {
        inPhonetics ||= name === "rPh";
        inValue = name === "v" || (name === "t" && !inPhonetics);
        if (name === "c") {
          [cell, value] = [attributes, ""];
          column = cell.r === undefined ? column + 1 : columnOf(cell.r);
        } else if (name === "row") {
          const next = attributes.r === undefined ? row + 1 : Number(attributes.r);
          if (!(next > row && next <= MAX_SHEET_ROWS)) damaged("rows out of order");
          lines += "\n".repeat(next - row - 1);
          [row, column, written, line] = [next, -1, 0, ""];
        }
      },
      text(text) {
        if (inValue) value += text;
        if (value.length + line.length > MAX_RECORD_BYTES) throw recordTooLarge(file.name, row);
      },
      close(name) {
        inValue = false;
        inPhonetics &&= name !== "rPh";
        if (name === "row") lines += `${line}\n`;
        if (name !== "c" || value === "") return;
        if (column >= MAX_FIELDS || column < written || (column === written && line !== ""))
          damaged("cells out of order");
        line += ",".repeat(column - written) + cellText();
        written = column;
      },
    });
    for await (const share of pieces) {
      if (lines.length < BLOCK_CHARACTERS) continue;
      yield { bytes: Buffer.from(lines), bytesRead: Math.floor(share * zip.size) };
      lines = "";
    }
    yield { bytes: Buffer.from(lines), bytesRead: zip.size };
  } finally {
    zip.close();
  }
}
