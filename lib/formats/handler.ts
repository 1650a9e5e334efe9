import type { ReadSettings } from "@/lib/core/dataset/read-settings";
import type { Notice } from "@/lib/core/errors";
import type { Boundaries } from "./boundaries";
import type { Records, SplitRecord } from "./records";
import type { TailedFile } from "./tail";
import type { Chunk, Format, InputFile, Reading, SkippedLine } from "./types";

/** A footer is looked for among this many of a file's last bytes. */
export const FOOTER_BYTES = 16_384;

/** The beginning of a file, as UTF-8. */
export interface FileHead {
  file: InputFile;
  bytes: Buffer;
  /** The first byte after any byte-order mark. */
  offset: number;
  /** The file ends with these bytes. */
  whole: boolean;
  /** The text was made from a sheet of a workbook. */
  sheet: boolean;
  /** The file's own encoding. Absent if it is ASCII as far as it has been read. */
  encoding?: string;
}

/** What the dataset knows from its definition and from earlier files. */
export interface Known {
  headers: string[];
  /** The last file's whole header row. */
  lastHeader?: string[];
  /** The dataset's columns already have types. */
  typed: boolean;
  /** The encoding of its last file that was not Unicode. */
  encoding?: string;
  /** Fields that are kept as text or left out, so that an object in one is not split into columns. */
  unsplit?: string[];
}

/** What a file's beginning shows. */
export interface TextInspection extends Omit<Reading, "packing"> {
  /** The lines above the records that hold any text, other than the header. */
  title: SkippedLine[];
  /** The line of the header, or of the first record. */
  topRow: number;
  /** What was assumed about the file, or left out of it. */
  warnings: Notice[];
  /** Where the records end, if another table follows them in the file. */
  textBytes?: number;
}

/** A file from its first record on, even if only its tail is to be loaded. */
export interface SurveyedFile extends Pick<TailedFile, "tail"> {
  chunks: AsyncIterable<Chunk>;
}

/** All that differs between formats. `Own` is what `inspect` finds out about one file, which its plan stores. */
export interface FormatHandler<Own extends Format = Format> {
  kinds: Array<Own["kind"]>;
  /** The values of the `format` setting that choose this handler. */
  names: Array<ReadSettings["format"]>;
  /** Each record names its fields, so any record may bring a new one. Otherwise the top of the file fixes them. */
  keyed: boolean;
  /** `inspect` needs room for two records of the greatest size, however many lines it has already. */
  needsLongHead?: boolean;
  /** Invalid bytes are shown as escapes, because nobody can fix such a file and send it again. */
  escapesInvalid?: boolean;

  recognises(fileName: string, opening: string, settings: ReadSettings, known: Known): boolean;
  inspect(head: FileHead, settings: ReadSettings, known: Known): TextInspection;
  /** Completes the format with what only a pass over the file shows. It may stop early. */
  survey?(
    format: Own,
    file: SurveyedFile,
    settings: ReadSettings,
  ): Promise<Pick<TextInspection, "format" | "warnings">>;
  /** The settings that would read the file as it was inspected, for a preview to show. */
  settingsOf(format: Own, topRow: number): ReadSettings;
  /** What, besides their first row, says which records are taken. It tells two imports of the same bytes apart. */
  selectionOf(format: Own): string | number | undefined;
  /** A delimiter hints at the decimal separator. */
  delimiterOf?(format: Own): string;

  boundaries(format: Own): Boundaries;
  records(format: Own, bytes: Buffer, firstRow: number): Records;
  /** The last rows that are no records, each with the place in `tail` where it starts. */
  findFooter?(format: Own, tail: Buffer, firstRow: number): Array<SkippedLine & { start: number }>;
  /** Called when no record ends in `rest`. True if the records are over, so that the remaining bytes need not be read. */
  isPastRecords?(format: Own, rest: Buffer, file: InputFile, records: number): boolean;
  /** Throws unless the file may end with `rest`, which follows its last record. */
  checkEnd?(format: Own, rest: Buffer, file: InputFile, records: number): void;

  /** A rejected record's cells, for a person to correct. It takes any text, however broken. */
  splitRecord(format: Own, text: string): SplitRecord;
  joinRecord(format: Own, record: SplitRecord): string;
  /** The format for reading rejects again. Each record counts as one row, and settings changed since the import apply. */
  replayFormat(format: Own, settings: ReadSettings): Own;
  /** A record as it stands in that file, or undefined if it would swallow the next. */
  replayText(format: Own, text: string): string | undefined;
}
