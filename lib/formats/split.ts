import { MAX_LINES, MAX_RECORD_BYTES } from "@/lib/core/limits";
import { type Boundaries, countLineEnds, NEED_MORE } from "./boundaries";
import { fileTooLarge, recordTooLarge } from "./errors";
import { FOOTER_BYTES, type FormatHandler } from "./handler";
import { handlerOf } from "./registry";
import { skipLines, type TailedFile } from "./tail";
import { textBlocks } from "./text";
import type { Chunk, InputFile, Reading, SkippedLine } from "./types";

export interface ChunkSize {
  bytes: number;
  records: number;
}

/** The longest record, and what a boundary may need to see beyond it. */
const LOOK_AHEAD_BYTES = 2 * MAX_RECORD_BYTES + FOOTER_BYTES;
/** The next chunk may be a little longer than the last, and a whole block is read beyond its end. */
const SPARE_BYTES = 2 * 2 ** 20;

/** Cuts text into chunks. Where it cuts depends on the records alone, not on how the bytes arrived. */
class Splitter {
  private readonly handler: FormatHandler;
  private readonly boundaries: Boundaries;
  private store: Buffer = Buffer.alloc(0);
  /** The part of `store` that is filled. The open chunk starts at `start`, and its records so far end at `at`. */
  private bytes = this.store;
  private start = 0;
  private at = 0;
  private records = 0;
  private index = 0;
  private firstRow: number;
  private row: number;
  private titleLines: number;
  bytesRead = 0;

  constructor(
    private readonly file: InputFile,
    private readonly reading: Reading,
    private readonly size: ChunkSize,
  ) {
    this.handler = handlerOf(reading.format);
    this.boundaries = this.handler.boundaries(reading.format);
    this.firstRow = this.row = reading.start.row;
    this.titleLines = reading.skippedLines;
  }

  append(block: Buffer): void {
    let { length } = this.bytes;
    if (this.start > 0 || length + block.length > this.store.length) {
      const needed = length - this.start + block.length;
      if (needed > this.store.length) this.store = Buffer.allocUnsafeSlow(2 * needed);
      length = this.bytes.copy(this.store, 0, this.start);
      this.at -= this.start;
      this.start = 0;
    }
    this.bytes = this.store.subarray(0, length + block.copy(this.store, length));
  }

  /** The next full chunk among the records that start before the last `holdBack` bytes. */
  take(final: boolean, holdBack: number): Chunk | null {
    const { bytes, boundaries, size } = this;
    while (this.at < bytes.length - holdBack) {
      const end = boundaries.next(bytes, this.at, final);
      if (end === NEED_MORE) break;
      if (end - this.at > MAX_RECORD_BYTES) throw recordTooLarge(this.file.name, this.row);
      this.at = end;
      this.row += boundaries.rows;
      if (++this.records >= size.records || end - this.start >= size.bytes || boundaries.endsChunk) return this.cut();
    }
    return null;
  }

  /** Passes over the records so far, which an earlier import has loaded. The next one is in `nextRow`, if given. */
  drop(final: boolean, nextRow?: number): void {
    while (this.take(final, 0));
    this.start = this.at;
    this.firstRow = this.row = nextRow ?? this.row;
    this.records = this.index = this.titleLines = 0;
  }

  /** Whether the rest of the file is to be left unread. Throws if a record has no end in sight. */
  isPastRecords(): boolean {
    if (this.bytes.length - this.at <= LOOK_AHEAD_BYTES) return false;
    if (this.handler.isPastRecords?.(this.reading.format, this.rest(), this.file, this.row - 1)) return true;
    throw recordTooLarge(this.file.name, this.row);
  }

  /** Takes the footer off the end, and gives its lines. */
  dropFooter(): { footer: SkippedLine[]; lines: number } {
    const rows = this.handler.findFooter?.(this.reading.format, this.rest(), this.row) ?? [];
    if (rows.length === 0) return { footer: [], lines: 0 };
    const end = this.at + rows[0]!.start;
    const lines = countLineEnds(this.bytes, end, this.bytes.length - 1) + 1;
    this.bytes = this.bytes.subarray(0, end);
    return { footer: rows.map(({ row, text }) => ({ row, text })), lines };
  }

  checkEnd(): void {
    this.handler.checkEnd?.(this.reading.format, this.rest(), this.file, this.row - 1);
  }

  private rest(): Buffer {
    return this.bytes.subarray(this.at);
  }

  cut(): Chunk {
    const { firstRow, records, bytesRead } = this;
    if (this.row > MAX_LINES) throw fileTooLarge(this.file.name);
    const bytes = this.takeBytes();
    const skippedLines = this.index === 0 ? this.titleLines : 0;
    this.firstRow = this.row;
    this.records = 0;
    return { index: this.index++, bytesRead, bytes, firstRow, records, skippedLines };
  }

  /** The open chunk's bytes, over an ArrayBuffer of their own. A large chunk gets the store, and what follows it is copied. */
  private takeBytes(): Buffer {
    const { start, at } = this;
    const [chunk, rest] = [this.bytes.subarray(start, at), this.rest()];
    if (start > 0 || chunk.length <= rest.length) {
      const copy = Buffer.allocUnsafeSlow(chunk.length);
      chunk.copy(copy);
      this.start = at;
      return copy;
    }
    this.store = Buffer.allocUnsafeSlow(Math.min(this.store.length, chunk.length + SPARE_BYTES + rest.length));
    this.bytes = this.store.subarray(0, rest.copy(this.store));
    this.at = 0;
    return chunk;
  }
}

/** A file's records in chunks. There is always a last one, with `footer`, and it may be empty. */
export async function* splitFile(
  file: TailedFile,
  reading: Reading,
  size: ChunkSize,
  signal?: AbortSignal,
): AsyncGenerator<Chunk> {
  const splitter = new Splitter(file, reading, size);
  const holdBack = handlerOf(reading.format).findFooter && !file.partial ? FOOTER_BYTES : 0;
  let toSkip = reading.start.offset;
  let oldLines = file.tail?.afterLines ?? 0;
  let complete = !file.partial;
  function* takeAll(final: boolean, leave: number): Generator<Chunk> {
    for (let chunk; (chunk = splitter.take(final, leave));) {
      signal?.throwIfAborted();
      yield chunk;
    }
  }
  function append(bytes: Buffer): void {
    splitter.append(bytes.subarray(toSkip));
    toSkip = Math.max(toSkip - bytes.length, 0);
  }
  for await (const { bytes, bytesRead } of textBlocks(file, reading.packing)) {
    signal?.throwIfAborted();
    splitter.bytesRead = bytesRead;
    const old = skipLines(bytes, oldLines);
    if (old.lines < oldLines) {
      oldLines -= old.lines;
      append(bytes);
      splitter.drop(false);
      continue;
    }
    if (oldLines > 0) {
      oldLines = 0;
      append(bytes.subarray(0, old.bytes));
      splitter.drop(true, file.tail!.firstRow);
    }
    append(bytes.subarray(old.bytes));
    yield* takeAll(false, holdBack);
    if (splitter.isPastRecords()) {
      complete = false;
      break;
    }
  }
  if (!complete) return yield { ...splitter.cut(), footer: [] };
  yield* takeAll(true, holdBack);
  const { footer, lines } = splitter.dropFooter();
  yield* takeAll(true, 0);
  splitter.checkEnd();
  const last = splitter.cut();
  yield { ...last, footer, skippedLines: last.skippedLines + lines };
}
