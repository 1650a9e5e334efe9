import path from "node:path";
import { binaryFile, nestedArchive } from "../errors";
import type { InputFile } from "../types";
import type { Zip } from "../zip";
import { numberStyle, type NumberStyle } from "./numbers";
import { readTags } from "./xml";

export interface Workbook {
  sheets: Array<{ name: string; part: string; hidden: boolean }>;
  /** Dates count their days from 1904, as old Excel for the Mac did, and not from 1900. */
  from1904: boolean;
  /** The paths in the zip of its other files, by their kind, such as `styles`. */
  parts: Map<string, string>;
}

export async function readWorkbook(file: InputFile, zip: Zip): Promise<Workbook> {
  if (!zip.find("[Content_Types].xml")) throw nestedArchive(file.name);
  if (!zip.find("xl/workbook.xml")) throw binaryFile(file.name, "an Office file other than .xlsx");
  const workbook: Workbook = { sheets: [], from1904: false, parts: new Map() };
  const sheetParts = new Map<string | undefined, string>();
  await readTags(file, zip, "xl/_rels/workbook.xml.rels", (_, { Id, Type = "", Target = "" }) => {
    const part = path.posix.resolve("/xl", Target).slice(1);
    if (Type.endsWith("/worksheet")) sheetParts.set(Id, part);
    else workbook.parts.set(path.posix.basename(Type), part);
  });
  await readTags(file, zip, "xl/workbook.xml", (name, attributes) => {
    if (name === "workbookPr") workbook.from1904 ||= ["1", "true"].includes(attributes.date1904 ?? "");
    const part =
      name === "sheet" && sheetParts.get(Object.entries(attributes).find(([key]) => key.endsWith(":id"))?.[1]);
    if (part)
      workbook.sheets.push({ name: attributes.name ?? "", part, hidden: /hidden/i.test(attributes.state ?? "") });
  });
  return workbook;
}

/** What each style makes of a number, by the index that cells give as their style. */
export async function readStyles(file: InputFile, zip: Zip, { parts }: Workbook): Promise<NumberStyle[]> {
  const codes = new Map<number, string>();
  const styles: NumberStyle[] = [];
  const part = parts.get("styles");
  let list = "";
  if (part === undefined) return styles;
  await readTags(file, zip, part, (name, { numFmtId, formatCode = "" }) => {
    if (["numFmts", "cellXfs", "cellStyleXfs", "dxfs"].includes(name)) list = name;
    if (name === "numFmt" && list === "numFmts") codes.set(Number(numFmtId), formatCode);
    if (name === "xf" && list === "cellXfs") styles.push(numberStyle(Number(numFmtId), codes.get(Number(numFmtId))));
  });
  return styles;
}
