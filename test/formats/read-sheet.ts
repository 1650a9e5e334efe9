import { readHead } from "@/lib/formats/bytes";
import { sheetBlocks } from "@/lib/formats/xlsx/sheet";
import { fileOf } from "./load";

export const blocksOf = (book: Buffer, name = "a") =>
  sheetBlocks(fileOf(book, "a.xlsx"), { container: "xlsx", sheet: name, sheets: [], passedOver: [], version: 2 });
export const csvOf = async (book: Buffer, name?: string) =>
  (await readHead(blocksOf(book, name), 1e8)).bytes.toString();
