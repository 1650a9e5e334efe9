import { promisify } from "node:util";
import { constants, crc32, deflateRaw } from "node:zlib";
import { sheetTooLarge } from "@/lib/core/query/errors";

/** Sizes have 32 bits, and the highest value would announce the format's 64-bit extension. */
export const MAX_ENTRY_BYTES = 2 ** 32 - 2;
/** Pieces are compressed on Node's threads, this many at once, while the next is made. */
export const PIECES_IN_USE = 3;
/** The quickest level. The default one takes three times as long, for a file that is a fifth smaller. */
const DEFLATE = { level: 1, finishFlush: constants.Z_SYNC_FLUSH, chunkSize: 256 << 10 };
/** An empty block that is marked as the last. Each piece is compressed alone and left open, so that they can be joined. */
const LAST_BLOCK = Buffer.from([3, 0]);

const LOCAL_HEADER = 0x04034b50;
const DATA_DESCRIPTOR = 0x08074b50;
const DIRECTORY_HEADER = 0x02014b50;
const DIRECTORY_END = 0x06054b50;
const VERSION = 20;
const SIZES_FOLLOW = 8;
const DEFLATED = 8;
const FIRST_DAY_OF_1980 = 33;

export interface ZipEntry {
  /** ASCII. */
  name: string;
  /** A piece must stay unchanged until `PIECES_IN_USE` more have been asked for. */
  pieces: AsyncIterable<Uint8Array> | Uint8Array[];
}

/** Little-endian numbers of `width` bytes each. */
function numbers(width: 2 | 4, ...values: number[]): Buffer {
  const bytes = Buffer.alloc(width * values.length);
  values.forEach((value, index) => bytes.writeUIntLE(value, index * width, width));
  return bytes;
}

async function* deflated(pieces: ZipEntry["pieces"], seen: { checksum: number; size: number }): AsyncGenerator<Buffer> {
  const pending: Array<Promise<Buffer>> = [];
  for await (const piece of pieces) {
    if ((seen.size += piece.length) > MAX_ENTRY_BYTES) throw sheetTooLarge();
    seen.checksum = crc32(piece, seen.checksum);
    if (pending.push(promisify(deflateRaw)(piece, DEFLATE)) === PIECES_IN_USE) yield await pending.shift()!;
  }
  yield* pending;
  yield LAST_BLOCK;
}

/** The zip file of a workbook, as a stream. Each entry's sizes follow its data, so that none is held whole. */
export async function* writeZip(entries: ZipEntry[]): AsyncGenerator<Uint8Array> {
  const directory: Buffer[] = [];
  let offset = 0;
  for (const { name, pieces } of entries) {
    const method = numbers(2, VERSION, SIZES_FOLLOW, DEFLATED, 0, FIRST_DAY_OF_1980);
    const [lengths, path] = [numbers(2, name.length, 0), Buffer.from(name)];
    const header = Buffer.concat([numbers(4, LOCAL_HEADER), method, numbers(4, 0, 0, 0), lengths, path]);
    yield header;
    const seen = { checksum: 0, size: 0 };
    let packedSize = 0;
    for await (const bytes of deflated(pieces, seen)) {
      packedSize += bytes.length;
      yield bytes;
    }
    const sizes = numbers(4, seen.checksum, packedSize, seen.size);
    const descriptor = Buffer.concat([numbers(4, DATA_DESCRIPTOR), sizes]);
    yield descriptor;
    directory.push(numbers(4, DIRECTORY_HEADER), numbers(2, VERSION), method, sizes, lengths);
    // It has no comment and no attributes, and lies on the first disk.
    directory.push(numbers(2, 0, 0, 0), numbers(4, 0, offset), path);
    offset += header.length + packedSize + descriptor.length;
  }
  const listed = Buffer.concat(directory);
  const counts = numbers(2, 0, 0, entries.length, entries.length);
  yield Buffer.concat([listed, numbers(4, DIRECTORY_END), counts, numbers(4, listed.length, offset), numbers(2, 0)]);
}
