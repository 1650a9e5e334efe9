export type { CsvFormat } from "./csv/schema";
export type { Format, Packing, Reading, SheetPacking, TextPacking } from "./schema";

/** A file on this machine's disk, with the name that its sender gave it. */
export interface InputFile {
  path: string;
  name: string;
  /** Bytes that were appended beyond this many are not read. */
  length?: number;
  /** Only its beginning has arrived, so an abrupt end is no fault. For previews. */
  partial?: boolean;
  /** It is still being copied, so a reader that gets ahead of the copy waits for it. */
  growing?: boolean;
}

/** A run of UTF-8 that ends on a whole character. */
export interface Block {
  bytes: Buffer;
  /** How much of the file on disk has been read by the end of this block. */
  bytesRead: number;
}

export interface SkippedLine {
  row: number;
  text: string;
}

/** A run of whole records. */
export interface Chunk {
  index: number;
  /** How much of the file on disk has been read by the end of this chunk. */
  bytesRead: number;
  /** UTF-8, over an ArrayBuffer of its own. */
  bytes: Uint8Array;
  firstRow: number;
  /** An upper bound on the number of records in it. */
  records: number;
  /** Lines of a title or a footer, which are not in `bytes`. */
  skippedLines: number;
  /** Present on the last chunk only. */
  footer?: SkippedLine[];
}
