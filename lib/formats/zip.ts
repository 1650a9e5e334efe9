import { createReadStream } from "node:fs";
import { pipeline } from "node:stream";
import { crc32, createInflateRaw } from "node:zlib";
import yauzl, { type Entry, type ZipFile } from "yauzl";
import { isMillraceError } from "@/lib/core/errors";
import { MAX_ZIP_ENTRIES, unpacksTooFar } from "@/lib/core/limits";
import { damagedFile, encryptedZip, tooManyEntries, unknownCompression, unpacksTooLarge } from "./errors";
import type { InputFile } from "./types";

export type { Entry };

/** The flag by which an entry says that its name is UTF-8. */
const UTF8_NAME = 0x800;
// The methods of compression.
const STORED = 0;
const DEFLATED = 8;
/** Windows uses it for files of more than 2 GB. */
const DEFLATED_64 = 9;
/** Each block costs a trip to one of Node's threads. yauzl's own streams take 16 KB at a time, so they are not used. */
const BLOCK_BYTES = 1 << 20;

function nameOf(entry: Entry): string {
  const raw = entry.fileName as unknown as Buffer;
  // Chinese Windows writes names in GBK, and says nothing of it.
  const utf8 = raw.toString();
  const name =
    entry.generalPurposeBitFlag & UTF8_NAME || !utf8.includes("\ufffd") ? utf8 : new TextDecoder("gb18030").decode(raw);
  return name.replaceAll("\\", "/");
}

function damagedZip({ name }: InputFile, cause: unknown): Error {
  return damagedFile(name, /\.xls[xm]$/i.test(name) ? "xlsx" : "zip", cause);
}

/** A zip file whose entries are checked against their stated size and checksum as they are read. */
export class Zip {
  private constructor(
    private readonly file: InputFile,
    private readonly zip: ZipFile,
    readonly entries: Array<{ name: string; entry: Entry }>,
  ) {}

  static async open(file: InputFile): Promise<Zip> {
    let zip: ZipFile | undefined;
    try {
      zip = await yauzl.openPromise(file.path, { autoClose: false, decodeStrings: false });
      // The limit is on data files. Folders, and the files that macOS adds, are entries too, hence the margin.
      if (zip.entryCount > 10 * MAX_ZIP_ENTRIES) throw tooManyEntries(file.name);
      const entries: Zip["entries"] = [];
      for await (const entry of zip.eachEntry()) entries.push({ name: nameOf(entry), entry });
      const unpacked = entries.reduce((sum, { entry }) => sum + entry.uncompressedSize, 0);
      if (unpacksTooFar(zip.fileSize, unpacked)) throw unpacksTooLarge(file.name);
      return new Zip(file, zip, entries);
    } catch (error) {
      zip?.close();
      throw isMillraceError(error) ? error : damagedZip(file, error);
    }
  }

  get size(): number {
    return this.zip.fileSize;
  }

  find(name: string): Entry | undefined {
    return this.entries.find((entry) => entry.name.toLowerCase() === name.toLowerCase())?.entry;
  }

  async *read(entry: Entry): AsyncGenerator<Buffer> {
    if (entry.isEncrypted()) throw encryptedZip(this.file.name);
    if (![STORED, DEFLATED, DEFLATED_64].includes(entry.compressionMethod)) throw unknownCompression(this.file.name);
    let [checksum, size] = [0, 0];
    try {
      for await (const bytes of await this.unpack(entry)) {
        if ((size += bytes.length) > entry.uncompressedSize) break;
        checksum = crc32(bytes, checksum);
        yield bytes;
      }
    } catch (error) {
      throw damagedZip(this.file, error);
    }
    if (size !== entry.uncompressedSize) throw damagedZip(this.file, "wrong size");
    if (checksum !== entry.crc32) throw damagedZip(this.file, "wrong checksum");
  }

  private async unpack(entry: Entry): Promise<AsyncIterable<Buffer> | Buffer[]> {
    if (entry.compressionMethod === DEFLATED_64) {
      const index = this.entries.findIndex((other) => other.entry === entry);
      return (await import("./deflate64")).inflate64(this.file.path, index);
    }
    const { fileDataStart: start } = await this.zip.readLocalFileHeaderPromise(entry, { minimal: true });
    if (entry.compressedSize === 0) return [];
    const end = start + entry.compressedSize - 1;
    const packed = createReadStream(this.file.path, { start, end, highWaterMark: BLOCK_BYTES });
    if (entry.compressionMethod === STORED) return packed;
    return pipeline(packed, createInflateRaw({ chunkSize: BLOCK_BYTES }), () => {});
  }

  close(): void {
    this.zip.close();
  }
}
