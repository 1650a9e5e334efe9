import { z } from "zod";
import { csvFormatSchema } from "./csv/schema";
import { fixedFormatSchema } from "./fixed/schema";
import { jsonFormatSchema } from "./json/schema";
import { logFormatSchema } from "./log/schema";

// The threads that convert import only types from the schema files, so that they need not load zod.

/** The text ends after this many bytes, where another table begins. */
const textBytes = z.int().optional();

const textPackingSchema = z.object({
  container: z.enum(["plain", "gzip"]),
  /** Absent if the file is ASCII as far as it has been read. */
  encoding: z.string().optional(),
  /** The encoding of the dataset's earlier files, in case this one turns out not to be ASCII. */
  earlierEncoding: z.string().optional(),
  /** A byte that is part of no character is written as `\xE5`. Otherwise it fails the import. */
  escapesInvalid: z.literal(true).optional(),
  textBytes,
});

const sheetPackingSchema = z.object({
  container: z.enum(["xlsx", "xls", "html"]),
  /** How a page of HTML, or a workbook in Excel 2003's XML, becomes UTF-8. */
  markup: textPackingSchema.optional(),
  /** Empty for HTML, which has no sheets. */
  sheet: z.string(),
  sheets: z.array(z.string()),
  /** Sheets that are not empty, but looked like notes and were left out. */
  passedOver: z.array(z.string()),
  /** Formulas without a stored result: how many, and the first few cells. */
  uncalculated: z.object({ count: z.int(), cells: z.array(z.string()) }).optional(),
  /**
   * With 2, merged cells are filled and `1001.0` is `1001`. Both change where chunks are cut, so an unfinished import
   * whose stored plan has no version resumes without them.
   */
  version: z.literal(2).optional(),
  textBytes,
});

/** All that it takes to find a file's records. */
export const readingSchema = z.object({
  /** How the file's bytes become UTF-8. */
  packing: z.discriminatedUnion("container", [textPackingSchema, sheetPackingSchema]),
  /** How that text is divided into records and cells. */
  format: z.discriminatedUnion("kind", [csvFormatSchema, jsonFormatSchema, fixedFormatSchema, logFormatSchema]),
  /** Where the records begin: a count of UTF-8 bytes, and the number of that line or element. */
  start: z.object({ offset: z.int(), row: z.int() }),
  /** Lines before `start`, other than the header. */
  skippedLines: z.int(),
});

export type TextPacking = z.output<typeof textPackingSchema>;
export type SheetPacking = z.output<typeof sheetPackingSchema>;
export type Reading = z.output<typeof readingSchema>;
export type Packing = Reading["packing"];
export type Format = Reading["format"];
