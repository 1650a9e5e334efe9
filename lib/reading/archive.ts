import { randomUUID } from "node:crypto";
import { createWriteStream } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { binaryFile, emptyFile, tooManyEntries } from "./errors";
import { MAX_ZIP_ENTRIES } from "./limits";
import { containerOf } from "./text";
import type { InputFile } from "./types";

/** Folders, what operating systems leave behind, and the notes that come with an export. */
const NOT_DATA =
  /\/$|(^|\/)(__MACOSX\/|\.[^./]|~\$|thumbs\.db$|desktop\.ini$|(readme|licen[cs]e)(\.txt)?$)|\.(md|pdf|docx?|html?|png|jpe?g|gif|ctl|md5|sha256)$/i;

/** Writes a zip's data files into `folder`, under generated names. Null if the file is not such a zip. */
export async function unpackArchive(file: InputFile, folder: string): Promise<InputFile[] | null> {
  if ((await containerOf(file)) !== "zip") return null;
  const zip = await (await import("./zip")).Zip.open(file);
  const files: InputFile[] = [];
  try {
    if (zip.find("[Content_Types].xml")) return null;
    if (zip.find("mimetype") && zip.find("content.xml")) throw binaryFile(file.name, "OpenDocument");
    const entries = zip.entries.filter(({ name }) => !NOT_DATA.test(name));
    if (entries.length === 0) throw emptyFile(file.name);
    if (entries.length > MAX_ZIP_ENTRIES) throw tooManyEntries(file.name);
    await mkdir(folder, { recursive: true });
    // The first part of a file that was cut up has the header, so order matters.
    for (const { name, entry } of entries.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }))) {
      files.push({ path: path.join(folder, randomUUID()), name: path.posix.basename(name) });
      await pipeline(zip.read(entry), createWriteStream(files.at(-1)!.path, { mode: 0o600 }));
    }
    return files;
  } catch (error) {
    await Promise.all(files.map((unpacked) => rm(unpacked.path, { force: true })));
    throw error;
  } finally {
    zip.close();
  }
}
