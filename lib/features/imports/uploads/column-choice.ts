// Pages use this schema too, so it stands apart from the server's code.
import type { z } from "zod";
import { columnDefinitionSchema } from "@/lib/core/dataset/definition";

/** The user's choice for one of the file's columns. With the name of a known column, it is a mapping. */
export const columnChoiceSchema = columnDefinitionSchema
  .pick({ name: true, from: true, type: true, format: true, year: true, ignore: true })
  .partial()
  .required({ from: true });

export type ColumnChoice = z.infer<typeof columnChoiceSchema>;
