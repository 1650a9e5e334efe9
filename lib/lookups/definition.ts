import { z } from "zod";

const text = z.string().min(1);
const scalar = z.union([z.string(), z.number(), z.boolean()]);

export const ruleSchema = z.strictObject({
  column: text,
  rejectIf: z.strictObject({
    in: z.array(scalar).optional(),
    notIn: z.array(scalar).optional(),
    below: scalar.optional(),
    above: scalar.optional(),
    empty: z.boolean().optional(),
  }),
  reason: text.max(200),
});

const originSchema = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("dataset"), name: text, key: text }),
  z.strictObject({ type: z.literal("mysql"), url: text, table: text, key: text }),
  z.strictObject({ type: z.literal("redis"), url: text, hash: text }),
  z.strictObject({
    type: z.literal("http"),
    url: text,
    headers: z.record(z.string(), z.string()).optional(),
    concurrency: z.int().min(1).max(100).optional(),
  }),
]);

export const lookupSchema = z.strictObject({
  match: text,
  /** From the column to fill to the field that fills it. */
  add: z.record(text, text),
  onMissing: z.enum(["null", "reject"]).default("null"),
  when: z.enum(["import", "after"]).default("import"),
  from: originSchema,
});

export type Rule = z.infer<typeof ruleSchema>;
export type Lookup = z.infer<typeof lookupSchema>;
