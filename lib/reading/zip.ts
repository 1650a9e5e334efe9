import { pipeline, type Readable } from "node:stream";
import { promisify } from "node:util";
import { crc32, createInflateRaw } from "node:zlib";
import yauzl, { type Entry, type ZipFile } from "yauzl";
import { isMillraceError } from "@/lib/errors";
import { damagedFile, encryptedZip, tooManyEntries, unpacksTooLarge } from "./errors";
import { MAX_ZIP_ENTRIES, unpacksTooFar } from "./limits";
import type { InputFile } from "./types";

const UTF8_NAME = 0x800;
const DEFLATED = 8;
/** yauzl would unpack 16 KB at a time, and wait for a thread each time. */
const UNPACKED_BLOCK_BYTES = 256 << 10;

function nameOf(entry: Entry): string {
  const raw = entry.fileName as unknown as Buffer;
  // Chinese Windows writes names in GBK, and says nothing of it.
  const utf8 = raw.toString();
  const name =
    entry.generalPurposeBitFlag & UTF8_NAME || !utf8.includes("\ufffd") ? utf8 : new TextDecoder("gb18030").decode(raw);
  return name.replaceAll("\\", "/");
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
      zip = await promisify<string, yauzl.Options, ZipFile>(yauzl.open)(file.path, {
        autoClose: false,
        decodeStrings: false,
        lazyEntries: true,
      });
      // Folders, and the files that macOS adds, are entries too.
      if (zip.entryCount > 10 * MAX_ZIP_ENTRIES) throw tooManyEntries(file.name);
      const entries: Entry[] = [];
      await new Promise((resolve, reject) => {
        zip!.on("entry", (entry: Entry) => (entries.push(entry), zip!.readEntry()));
        zip!.on("end", resolve).on("error", reject).readEntry();
      });
      const unpacked = entries.reduce((sum, entry) => sum + entry.uncompressedSize, 0);
      if (unpacksTooFar(zip.fileSize, unpacked)) throw unpacksTooLarge(file.name);
      return new Zip(
        file,
        zip,
        entries.map((entry) => ({ name: nameOf(entry), entry })),
      );
    } catch (error) {
      zip?.close();
      throw isMillraceError(error) ? error : damagedFile(file.name, "zip", error);
    }
  }

  get size(): number {
    return this.zip.fileSize;
  }

  find(name: string): Entry | undefined {
    return this.entries.find((entry) => entry.name.toLowerCase() === name.toLowerCase())?.entry;
  }

  async *read(entry: Entry): AsyncGenerator<Buffer> {
    if (entry.isEncrypted() || (entry.compressionMethod !== 0 && entry.compressionMethod !== DEFLATED))
      throw encryptedZip(this.file.name);
    let [checksum, size] = [0, 0];
    try {
      const packed = await new Promise<Readable>((resolve, reject) =>
        this.zip.openReadStream(entry, { decodeFileData: false }, (error, opened) =>
          error ? reject(error) : resolve(opened),
        ),
      );
      const stream =
        entry.compressionMethod === DEFLATED
          ? pipeline(packed, createInflateRaw({ chunkSize: UNPACKED_BLOCK_BYTES }), () => {})
          : packed;
      for await (const bytes of stream as AsyncIterable<Buffer>) {
        if ((size += bytes.length) > entry.uncompressedSize) break;
        checksum = crc32(bytes, checksum);
        yield bytes;
      }
    } catch (error) {
      throw damagedFile(this.file.name, "zip", error);
    }
    if (size !== entry.uncompressedSize) throw damagedFile(this.file.name, "zip", "wrong size");
    if (checksum !== entry.crc32) throw damagedFile(this.file.name, "zip", "wrong checksum");
  }

  close(): void {
    this.zip.close();
  }
}
