import { z } from "zod";

/** This stands apart from the use case so that the form can check a name without loading the catalog. */
export const viewInputSchema = z.object({
  dataset: z.string(),
  name: z.string().trim().min(1).max(80),
  search: z.string().max(16_000),
  replace: z.boolean().default(true).describe("With false, a name that is in use is refused"),
});
