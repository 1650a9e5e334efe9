import { chooseSheet, sheetContent, type SheetContent } from "../sheets";
import type { Block, InputFile, SheetPacking } from "../types";
import { Zip } from "../zip";
import { MergeFiller } from "./merges";
import { readOutline } from "./outline";
import { ROW_TAG, SheetLines, VALUE_TAG } from "./sheet-lines";
import { readSharedTexts } from "./texts";
import { readStyles, readWorkbook } from "./workbook";
import { feedPart } from "./xml";
import { MORE, OPEN, shortName, XmlScanner } from "./xml-scanner";

const INLINE_TEXT_TAG = shortName("is");

/** Reads only as far as it takes to see a table. */
async function contentOf(file: InputFile, zip: Zip, part: string): Promise<SheetContent> {
  const xml = new XmlScanner(file.name);
  let [values, inRow, widest] = [0, 0, 0];
  for await (const _ of feedPart(file, zip, part, xml)) {
    for (let found; (found = xml.next()) !== MORE;) {
      if (xml.name === ROW_TAG) inRow = 0;
      if (found !== OPEN || (xml.name !== VALUE_TAG && xml.name !== INLINE_TEXT_TAG)) continue;
      widest = Math.max(widest, ++inRow);
      if (sheetContent(++values, widest) === "table") return "table";
    }
  }
  return sheetContent(values, widest);
}

export async function findSheet(file: InputFile, asked: string | undefined): Promise<SheetPacking> {
  const zip = await Zip.open(file);
  try {
    const { sheets } = await readWorkbook(file, zip);
    const choice = await chooseSheet(file, sheets, asked, ({ part }) => contentOf(file, zip, part));
    const { uncalculated } = await readOutline(file, zip, sheets.find(({ name }) => name === choice.sheet)!.part);
    return { container: "xlsx", ...choice, uncalculated, version: 2 };
  } finally {
    zip.close();
  }
}

/**
 * A sheet as CSV, with one record for each of its rows, so that it is imported as any other file is. A block
 * is valid only until the next is asked for.
 */
export async function* sheetBlocks(file: InputFile, { sheet, version }: SheetPacking): AsyncGenerator<Block> {
  const zip = await Zip.open(file);
  try {
    const workbook = await readWorkbook(file, zip);
    const { part } = workbook.sheets.find(({ name }) => name === sheet)!;
    const xml = new XmlScanner(file.name);
    const lines = new SheetLines(xml, {
      fileName: file.name,
      styles: await readStyles(file, zip, workbook),
      shared: await readSharedTexts(file, zip, workbook.parts.get("sharedStrings")),
      from1904: workbook.from1904,
      merges: new MergeFiller(version ? (await readOutline(file, zip, part)).merges : []),
      dropsZeroFraction: version !== undefined,
    });
    for await (const share of feedPart(file, zip, part, xml))
      while (lines.fill()) yield { bytes: lines.takeLines(), bytesRead: Math.floor(share * zip.size) };
    yield { bytes: lines.takeLines(), bytesRead: zip.size };
  } finally {
    zip.close();
  }
}
