import { statfsSync } from "node:fs";
import path from "node:path";
import type { StoreFolders } from "../dialects/engine";
import type { RowSource } from "../query/row-source";
import { bytesOf, cacheFolder, namesIn } from "./piece-folder";

/** Imports need the disk more, so nothing is copied unless this much stays free. */
const MIN_FREE_BYTES = 1 << 30;
/** A cell's size in the CSV file that a piece is made from, generously. */
const DRAFT_CELL_BYTES = 40;

/** What the pieces of all datasets take. */
export function usedBytes(folders: StoreFolders): number {
  const filesIn = (folder: string) => namesIn(folder).map((name) => ({ file: path.join(folder, name) }));
  return bytesOf(filesIn(cacheFolder(folders)).flatMap(({ file }) => filesIn(file)));
}

/** Whether the disk has room for a copy of so many of a source's rows. */
export function hasFreeDisk(folders: StoreFolders, rows: number, { layout }: RowSource): boolean {
  const { bavail, bsize } = statfsSync(folders.root);
  return bavail * bsize > MIN_FREE_BYTES + rows * layout.columns.length * DRAFT_CELL_BYTES;
}
