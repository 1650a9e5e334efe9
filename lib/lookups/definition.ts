import { z } from "zod";

/** Where an HTTP lookup's URL takes the value. */
export const PLACEHOLDER = "{value}";

const text = z.string().min(1);
const scalar = z.union([z.string(), z.number(), z.boolean()]);
const scalars = z.array(scalar).min(1).max(100_000);

/** A record is set aside when any one of these holds. */
const conditionSchema = z
  .strictObject({
    in: scalars.optional(),
    notIn: scalars.optional(),
    below: scalar.optional(),
    above: scalar.optional(),
    empty: z.boolean().optional(),
  })
  .refine((condition) => Object.values(condition).some((part) => part !== undefined), {
    error: "give one of in, notIn, below, above or empty",
  });

export const ruleSchema = z.strictObject({ column: text, rejectIf: conditionSchema, reason: text.max(200) });

function isUrlOf(protocols: string[], url: string): boolean {
  return /^[a-z]+:\/\/[^\s/\\][^\s\\]*$/i.test(url) && URL.canParse(url) && protocols.includes(new URL(url).protocol);
}

function serverUrl(protocols: string[], example: string): z.ZodString {
  // An @ after the host is the end of a password that held a bare / or #, and would otherwise be shown.
  return text.refine((url) => isUrlOf(protocols, url) && !/\/\/.*[/?#].*@/.test(url), {
    error: `write it as ${example}, with any / ? # or space in the password percent-encoded`,
  });
}

const serviceUrl = text
  .refine((url) => !/^[^/]*\/\/[^/?]*\{value\}/.test(url), {
    error: `${PLACEHOLDER} belongs in the path or the query, so that a value cannot choose the host`,
    abort: true,
  })
  .refine((url) => isUrlOf(["http:", "https:"], url) && url.includes(PLACEHOLDER) && !url.includes("#"), {
    error: `write it as https://host/path/${PLACEHOLDER}`,
  });

const headersSchema = z.record(
  z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/, "not a header's name"),
  z.string().regex(/^[\t -~]*$/, "a header holds one line of ASCII"),
);

const originSchema = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("dataset"), name: text, key: text }),
  z.strictObject({
    type: z.literal("mysql"),
    url: serverUrl(["mysql:", "mariadb:"], "mysql://user:password@host:3306/database"),
    table: text,
    key: text,
  }),
  z.strictObject({
    type: z.literal("redis"),
    url: serverUrl(["redis:", "rediss:"], "redis://:password@host:6379/0"),
    hash: text,
  }),
  z.strictObject({
    type: z.literal("http"),
    url: serviceUrl,
    headers: headersSchema.optional(),
    concurrency: z.int().min(1).max(100).optional(),
    requestsPerSecond: z.number().min(0.01).max(100_000).optional(),
    timeoutSeconds: z.number().positive().max(300).optional(),
    maxReplyBytes: z.int().min(1).max(16_777_216).optional(),
    /** Statuses besides 404 by which this service says that it does not know a value. */
    notFound: z.array(z.int().min(400).max(499)).optional(),
  }),
]);

export const lookupSchema = z
  .strictObject({
    match: text,
    /** From the column to fill to the field that fills it. */
    add: z.record(text, text).refine((add) => Object.keys(add).length > 0, { error: "name a column to fill" }),
    onMissing: z.enum(["null", "reject"]).default("null"),
    when: z.enum(["import", "after"]).default("import"),
    from: originSchema,
  })
  .refine((lookup) => lookup.when === "import" || lookup.onMissing === "null", {
    path: ["onMissing"],
    error: 'a row that is already loaded cannot be rejected; use "when": "import"',
  });

export type Rule = z.infer<typeof ruleSchema>;
export type Lookup = z.infer<typeof lookupSchema>;
export type OriginSettings<Type = Lookup["from"]["type"]> = Extract<Lookup["from"], { type: Type }>;
