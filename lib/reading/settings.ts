import { z } from "zod";

/** A count, or a share of the file such as `2.5%`. */
const rejectLimit = z.union([z.int().min(0), z.string().regex(/^\d+(\.\d+)?%?$/)]);

/** How to read a file. Whatever is absent is worked out from the file. */
export const readSettingsSchema = z.strictObject({
  encoding: z.string().min(1).optional(),
  delimiter: z.string().min(1).optional(),
  header: z.boolean().optional(),
  /** Names for the columns of a file without a header. */
  columns: z.array(z.string()).optional(),
  dateOrder: z.enum(["dmy", "mdy"]).optional(),
  maxRejects: rejectLimit.optional(),
});

export type ReadSettings = z.infer<typeof readSettingsSchema>;
