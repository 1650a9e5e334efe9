import { randomUUID } from "node:crypto";
import { createWriteStream } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { MAX_ZIP_ENTRIES } from "@/lib/core/limits";
import { binaryFile, emptyFile, tooManyEntries } from "./errors";
import { containerOf } from "./text";
import type { InputFile } from "./types";
import type { Zip } from "./zip";

/** Folders, what operating systems leave behind, and the notes that come with an export. */
const NOT_DATA =
  /\/$|(^|\/)(__MACOSX\/|\.[^./]|~\$|thumbs\.db$|desktop\.ini$|(readme|licen[cs]e)(\.txt)?$)|\.(md|pdf|docx?|html?|png|jpe?g|gif|ctl|md5|sha256)$/i;

/** Enough for a sample. A workbook can only be read whole. */
const PEEK_BYTES = 9 * 2 ** 20;

/** Calls `work` with a zip's data files. Null if the file is no zip, or is a workbook. */
async function withDataEntries<Result>(
  file: InputFile,
  work: (zip: Zip, entries: Zip["entries"]) => Promise<Result>,
): Promise<Result | null> {
  if ((await containerOf(file)) !== "zip") return null;
  const zip = await (await import("./zip")).Zip.open(file);
  try {
    if (zip.find("[Content_Types].xml")) return null;
    if (zip.find("mimetype") && zip.find("content.xml")) throw binaryFile(file.name, "OpenDocument");
    const entries = zip.entries.filter(({ name }) => !NOT_DATA.test(name));
    if (entries.length === 0) throw emptyFile(file.name);
    if (entries.length > MAX_ZIP_ENTRIES) throw tooManyEntries(file.name);
    // The first part of a file that was cut up has the header, so order matters.
    entries.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
    return await work(
      zip,
      entries.map(({ name, entry }) => ({ name: path.posix.basename(name), entry })),
    );
  } finally {
    zip.close();
  }
}

/** Writes a zip's data files into `folder`, under generated names. Null if the file is not such a zip. */
export function unpackArchive(file: InputFile, folder: string): Promise<InputFile[] | null> {
  return withDataEntries(file, async (zip, entries) => {
    const files: InputFile[] = [];
    await mkdir(folder, { recursive: true });
    try {
      for (const { name, entry } of entries) {
        files.push({ path: path.join(folder, randomUUID()), name });
        await pipeline(zip.read(entry), createWriteStream(files.at(-1)!.path, { mode: 0o600 }));
      }
      return files;
    } catch (error) {
      await Promise.all(files.map((unpacked) => rm(unpacked.path, { force: true })));
      throw error;
    }
  });
}

export interface UnpackedEntry {
  /** Absent if the zip has no file at that index. */
  file?: InputFile & { size: number };
  /** All of the zip's data files. */
  names: string[];
}

/** Writes one of a zip's data files to `target`: all of it, or enough for a sample. Null if the file is not such a zip. */
export function unpackEntry(
  file: InputFile,
  index: number,
  target: string,
  extent: "whole" | "sample",
): Promise<UnpackedEntry | null> {
  return withDataEntries(file, async (zip, entries) => {
    const names = entries.map((each) => each.name);
    if (!entries[index]) return { names };
    const { name, entry } = entries[index];
    const size = entry.uncompressedSize;
    const partial = extent === "sample" && size > PEEK_BYTES && !/\.xls[xm]?$/i.test(name);
    async function* wanted(): AsyncGenerator<Buffer> {
      let written = 0;
      for await (const bytes of zip.read(entry)) {
        yield bytes;
        if (partial && (written += bytes.length) >= PEEK_BYTES) return;
      }
    }
    await pipeline(wanted, createWriteStream(target, { mode: 0o600 }));
    return { file: { path: target, name, partial, size }, names };
  });
}
