// These stand apart from the use cases so that the form can use them without loading the store.
import { z } from "zod";
import { idSchema } from "@/lib/core/fields";
import { MAX_LINES } from "@/lib/core/limits";

export const rowSchema = z.int().min(1).max(MAX_LINES);

export const correctionSchema = z.object({
  id: idSchema,
  row: rowSchema,
  cells: z.record(z.string(), z.string().nullable()).describe("Only those that change, by column"),
});

export type Correction = z.output<typeof correctionSchema>;
