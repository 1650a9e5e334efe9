import { z } from "zod";
import type { Notice } from "@/lib/core/errors";

const names = z.array(z.string()).catch([]);

/** Each question has some of these. The others are empty. */
const detailsSchema = z.object({
  column: z.string().catch(""),
  text: z.string().catch(""),
  from: names,
  rows: z.int().catch(0),
  sheets: names,
  tables: z.array(z.object({ row: z.int(), header: z.string() })).catch([]),
  /** Those of a JSON file, or the unique keys of a table. */
  keys: z.array(z.union([z.string(), z.array(z.string())])).catch([]),
  missing: names,
  added: names,
  headers: names,
});

export type Details = z.output<typeof detailsSchema>;

export const detailsOf = (notice: Notice | undefined): Details => detailsSchema.parse(notice?.details ?? {});
