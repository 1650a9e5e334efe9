import { z } from "zod";
import { SLOT_KINDS } from "./slot-kinds";

const slotSchema = z.object({
  name: z.string(),
  /** What it may hold. `text`, `word` and `class` run up to the literal that follows, or to the end of the line. */
  kind: z.enum(SLOT_KINDS),
});

/** Literal text, in which a space stands for any number of them, or a slot that fills a field. */
const partsSchema = z.array(z.union([z.string(), slotSchema]));

const templateSchema = z.object({
  type: z.literal("template"),
  /** A line that starts like this begins a record. */
  head: partsSchema,
  /** What may follow the head, in the order of trying. */
  tails: z.array(partsSchema),
  /** How the time is written, in Java's letters, or `epoch`. */
  timeFormat: z.string().optional(),
  /** The offset of times that show none, where the layout says so. */
  offset: z.string().optional(),
  /** The fewest and the most words before the head, which become the field `prefix`. */
  wordsBefore: z.tuple([z.int(), z.int()]).optional(),
  /** A lone `-` is no value. */
  dashes: z.boolean().optional(),
});

/** What the directives of a W3C log say of the records from `row` on. */
const sectionSchema = z.object({ row: z.int(), names: z.array(z.string()), date: z.string().optional() });

export const logFormatSchema = z.object({
  kind: z.enum(["log", "logfmt"]),
  fields: z.array(z.string()),
  layout: z.discriminatedUnion("type", [
    templateSchema,
    z.object({ type: z.literal("regex"), source: z.string() }),
    z.object({ type: z.literal("w3c"), sections: z.array(sectionSchema) }),
    z.object({ type: z.literal("logfmt") }),
  ]),
  /** The setting that the layout was made from. */
  pattern: z.string().optional(),
  /** For times without a year: each month that the log reaches, counted from year 0, and the row that reaches it. */
  months: z.array(z.object({ row: z.int(), month: z.int() })).optional(),
  /** The log was written for a terminal, and is read without its codes for colours. */
  coloured: z.boolean().optional(),
  /** The time of any lines above the first record. */
  fallbackTime: z.string().optional(),
  /** In the file that a replay makes of rejects, a record has one row number however many lines it has. */
  replay: z.boolean().optional(),
});

export type Slot = z.output<typeof slotSchema>;
export type Parts = z.output<typeof partsSchema>;
export type TemplateLayout = z.output<typeof templateSchema>;
export type Section = z.output<typeof sectionSchema>;
export type LogFormat = z.output<typeof logFormatSchema>;
