import { z } from "zod";
import { MAX_FIELDS, MAX_RECORD_BYTES } from "../limits";
import { inBothLanguages } from "../validation";

const asCountOrShare = inBothLanguages({
  en: "Give a number such as 100, or a share such as 1%.",
  zh: "请填写数量（如 100）或比例（如 1%）。",
});
/** A count, or a share of the file such as `2.5%`. */
export const rejectLimit = z.union(
  [z.int().min(0), z.string().regex(/^\d+(\.\d+)?%?$/, asCountOrShare)],
  asCountOrShare,
);
const lineCount = z.int().min(0).max(1000);

/** How to read a file. Whatever is absent is worked out from the file. */
export const readSettingsSchema = z.strictObject({
  format: z.enum(["csv", "json", "jsonl", "log", "fixed"]).optional(),
  encoding: z.string().min(1).optional(),
  /** It may have several characters. `tab` and `\t` mean a tab. */
  delimiter: z
    .string()
    .regex(
      /^[^"\r\n]{1,16}$/,
      inBothLanguages({
        en: "Use up to 16 characters, without quotes or line ends.",
        zh: "最多 16 个字符，不能含有引号或换行。",
      }),
    )
    .optional(),
  quote: z.enum(["double", "single", "none"]).optional(),
  /** How a quote is written inside a quoted cell. */
  escape: z.enum(["doubled", "backslash"]).optional(),
  header: z.boolean().optional(),
  /** Names for the columns, in place of the header's. */
  columns: z.array(z.string()).optional(),
  /** Lines before the header. */
  skipLines: lineCount.optional(),
  /** Records between the header and the data, such as a row of units. */
  skipAfterHeader: lineCount.optional(),
  /** Records at the end that are not data. */
  skipFooter: lineCount.max(100).optional(),
  /** A record with too few cells is filled with empty ones, not rejected. */
  padShortRows: z.boolean().optional(),
  sheet: z.string().min(1).optional(),
  /** Which of several tables, one below the other, is read. The first is 1. */
  table: z.int().min(1).optional(),
  /** The key that holds a JSON file's records, such as `result.items`. `.` means that the object is the record. */
  records: z.string().min(1).optional(),
  /** A log's layout: a regular expression with named groups, or a layout line of nginx, Logback or Log4j. */
  pattern: z.string().min(1).max(2000).optional(),
  /** The year of the first record, for a log that names none. */
  year: z.int().min(1000).max(9999).optional(),
  /** The width of each column, in bytes of the file's encoding. */
  widths: z.array(z.int().min(1).max(MAX_RECORD_BYTES)).min(1).max(MAX_FIELDS).optional(),
  decimalMark: z.enum([".", ","]).optional(),
  dateOrder: z.enum(["dmy", "mdy"]).optional(),
  maxRejects: rejectLimit.optional(),
});

export type ReadSettings = z.infer<typeof readSettingsSchema>;
