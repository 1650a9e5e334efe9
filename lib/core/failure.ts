import { z } from "zod";
import { errorKinds } from "./errors";
import { remedyNames } from "./remedies";

// These stand apart from errors.ts so that pages and threads can use errors without loading zod.

/** Words for a person, in each language that Millrace speaks. */
export const wordingSchema = z.object({ en: z.string(), zh: z.string() });

/** A way forward: what to set or do and, if it is known, with which value. */
export const remedySchema = z
  .object({
    name: z.enum(remedyNames),
    value: z.union([z.string(), z.number(), z.boolean(), z.null()]).optional(),
  })
  .meta({ id: "Remedy" });

/** What is wrong with one field of the input. The messages do not name the field. */
export const fieldProblemSchema = z
  .object({ path: z.array(z.union([z.string(), z.number()])), message: z.string(), messageZh: z.string() })
  .meta({ id: "FieldProblem" });

/** An error or a warning as it is stored and sent. Programs read the code; people read a message. */
export const noticeSchema = z
  .object({
    code: z.string(),
    message: z.string(),
    messageZh: z.string(),
    /** Facts that a screen can act on, such as the place of a mistake in a filter. */
    details: z.record(z.string(), z.unknown()).optional(),
    remedies: z.array(remedySchema).optional().describe("Alternatives, the likeliest first"),
  })
  .meta({ id: "Notice" });

export const failureSchema = noticeSchema
  .extend({ kind: z.enum(errorKinds), fields: z.array(fieldProblemSchema).optional() })
  .meta({ id: "Failure" });
