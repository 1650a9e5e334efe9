import { z } from "zod";
import type { Wording } from "../errors";
import { inBothLanguages } from "../validation";
import { bodySchema, bodyText } from "./lookup-body";
import { listOf, PLACEHOLDERS, placeholdersFor } from "./lookup-values";

const MAX_MATCHED_COLUMNS = 8;

const text = z.string().min(1);
const columnNames = z.union([
  text,
  z
    .array(text)
    .min(1)
    .max(MAX_MATCHED_COLUMNS)
    .refine((names) => new Set(names.map((name) => name.toLowerCase())).size === names.length, {
      error: inBothLanguages({ en: "Name each column once.", zh: "每一列只能出现一次。" }),
    }),
]);
const scalar = z.union([z.string(), z.number(), z.boolean()]);
const scalars = z.array(scalar).min(1).max(100_000);

/** A record is rejected when any one of these holds. */
const conditionSchema = z
  .strictObject({
    in: scalars.optional(),
    notIn: scalars.optional(),
    below: scalar.optional(),
    above: scalar.optional(),
    empty: z.boolean().optional(),
  })
  .refine((condition) => Object.values(condition).some((part) => part !== undefined), {
    error: inBothLanguages({
      en: "Give a test: in, not in, below, above or empty.",
      zh: "请填写条件：属于、不属于、小于、大于或为空。",
    }),
  });

export const expressionSchema = z.string().trim().min(1).max(10_000);

/** It tests one `column` with `rejectIf`, or any of them with the expression `when`. */
export const ruleSchema = z
  .strictObject({
    column: text.optional(),
    rejectIf: conditionSchema.optional(),
    when: expressionSchema.optional(),
    reason: text.max(200),
    /** Its rejects are normal traffic, and raise no alert. */
    expected: z.boolean().optional(),
  })
  .refine(({ column, rejectIf, when }) => (when ? !column && !rejectIf : column && rejectIf), {
    error: inBothLanguages({
      en: "Give either a column with its test, or an expression.",
      zh: "请填写列及其条件，或者只填写表达式。",
    }),
  });

function isUrlOf(protocols: string[], url: string): boolean {
  return /^[a-z]+:\/\/[^\s/\\][^\s\\]*$/i.test(url) && URL.canParse(url) && protocols.includes(new URL(url).protocol);
}

export function serverUrl(protocols: string[], example: string): z.ZodString {
  // An @ after the host is the end of a password that held a bare / or #, and would otherwise be shown.
  return text.refine((url) => isUrlOf(protocols, url) && !/\/\/.*[/?#].*@/.test(url), {
    error: inBothLanguages({
      en: `Write it as ${example}, with any / ? # or space in the password percent-encoded.`,
      zh: `请写成 ${example}，密码中的 / ? # 和空格需要百分号编码。`,
    }),
  });
}

const serviceUrl = text
  .refine((url) => !/^[^/]*\/\/[^/?]*\{value\d?\}/.test(url), {
    error: inBothLanguages({
      en: `{value} belongs in the path or the query, so that a value cannot choose the host.`,
      zh: `{value} 只能放在路径或查询参数中，以免由值决定主机。`,
    }),
    abort: true,
  })
  .refine((url) => isUrlOf(["http:", "https:"], url) && !url.includes("#"), {
    error: inBothLanguages({
      en: `Write it as https://host/path/{value}.`,
      zh: `请写成 https://host/path/{value}。`,
    }),
  });

const headersSchema = z.record(
  z
    .string()
    .regex(
      /^[\w!#$%&'*+.^`|~-]+$/,
      inBothLanguages({ en: "This is not a valid header name.", zh: "不是有效的请求头名称。" }),
    ),
  z
    .string()
    .regex(
      /^[\t -~]*$/,
      inBothLanguages({ en: "A header holds one line of ASCII.", zh: "请求头只能是一行 ASCII 字符。" }),
    ),
);

/** Paths into a reply, each with the value that it must hold. */
const replyConditionSchema = z
  .record(
    text,
    z.union([scalar, z.null(), z.array(z.never()), z.strictObject({})], {
      error: inBothLanguages({
        en: "Give one value: text, a number, true, false, null, [] or {}.",
        zh: "请填写单个值：文本、数字、true、false、null、[] 或 {}。",
      }),
    }),
  )
  .refine((condition) => Object.keys(condition).length > 0, {
    error: inBothLanguages({ en: 'Name a field, as in {"status": "1"}.', zh: '请指定字段，如 {"status": "1"}。' }),
  });

/** Values are compared as text, since services are loose about `1` and `"1"`, and a form cannot tell them apart. */
export const conditionText = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));

const originSchema = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("dataset"), name: text, key: columnNames }),
  z.strictObject({
    type: z.literal("mysql"),
    url: serverUrl(["mysql:", "mariadb:"], "mysql://user:password@host:3306/database"),
    table: text,
    key: columnNames,
  }),
  z.strictObject({
    type: z.literal("redis"),
    url: serverUrl(["redis:", "rediss:"], "redis://:password@host:6379/0"),
    hash: text.optional(),
    /** In place of `hash`: the name of each value's own key, such as `mac:{value}`. */
    key: text.optional(),
  }),
  z.strictObject({
    type: z.literal("http"),
    url: serviceUrl,
    /** Unless it is given, a request with a body is a POST. */
    method: z.enum(["GET", "POST"]).optional(),
    body: bodySchema.optional(),
    headers: headersSchema.optional(),
    concurrency: z.int().min(1).max(100).optional(),
    requestsPerSecond: z.number().min(0.01).max(100_000).optional(),
    timeoutSeconds: z.number().positive().max(300).optional(),
    maxReplyBytes: z.int().min(1).max(16_777_216).optional(),
    /** Statuses besides 404 by which this service says that it does not know a value. */
    notFound: z.array(z.int().min(400).max(499)).optional(),
    /** What every good reply holds. Any other reply counts as a failed request. */
    okIf: replyConditionSchema.optional(),
    /** What a reply holds when the service does not know the value. */
    notFoundIf: replyConditionSchema.optional(),
  }),
]);

type Misfit = [setting: string, remedy: Wording];

function placeholderMisfit(setting: string, template: string, width: number): Misfit | undefined {
  const names = placeholdersFor(width);
  const used: string[] = template.match(PLACEHOLDERS) ?? [];
  // Beside a lone {value}, a numbered placeholder is plain text.
  if (names.every((name) => used.includes(name)) && (width === 1 || used.every((name) => names.includes(name))))
    return undefined;
  return [
    setting,
    width === 1
      ? { en: "Put {value} where the value belongs.", zh: "请在值所在的位置写上 {value}。" }
      : {
          en: `Use exactly ${names.join(", ")}, which stand for the matched columns in their order.`,
          zh: `请使用且只使用 ${names.join("、")}，它们依次代表用于匹配的各列。`,
        },
  ];
}

/** Why an origin cannot be asked for the cells of `width` columns. */
function misfitOf(from: z.infer<typeof originSchema>, width: number): Misfit | undefined {
  if (from.type === "http") {
    if (from.method === "GET" && from.body !== undefined)
      return ["body", { en: "Only a POST has a body.", zh: "只有 POST 请求可以带请求体。" }];
    return placeholderMisfit(from.body === undefined ? "url" : "body", `${from.url} ${bodyText(from.body)}`, width);
  }
  if (from.type !== "redis") {
    if (listOf(from.key).length === width) return undefined;
    return [
      "key",
      {
        en: `Name as many columns as the lookup matches on (${width}).`,
        zh: `列数须与用于匹配的列数（${width}）相同。`,
      },
    ];
  }
  if ((from.hash === undefined) === (from.key === undefined))
    return ["hash", { en: "Give either a hash or a key.", zh: "哈希和键只能填写一项。" }];
  return from.key === undefined && width === 1 ? undefined : placeholderMisfit("key", from.key ?? "", width);
}

export const lookupSchema = z
  .strictObject({
    match: columnNames,
    /** Each key is a column to fill, and its value is the origin's field that fills it. */
    add: z.record(text, text).refine((add) => Object.keys(add).length > 0, {
      error: inBothLanguages({ en: "Name a column to fill.", zh: "请指定要填充的列。" }),
    }),
    onMissing: z.enum(["null", "reject"]).default("null"),
    /** Its rejects are normal traffic, and raise no alert. */
    expected: z.boolean().optional(),
    when: z.enum(["import", "after"]).default("import"),
    from: originSchema,
  })
  .superRefine(({ match, from }, context) => {
    const [setting, remedy] = misfitOf(from, listOf(match).length) ?? [];
    if (remedy) context.addIssue({ code: "custom", path: ["from", setting!], message: inBothLanguages(remedy) });
  })
  .refine((lookup) => lookup.when === "import" || lookup.onMissing === "null", {
    path: ["onMissing"],
    error: inBothLanguages({
      en: "A row that is already loaded cannot be rejected. Run the lookup during the import.",
      zh: "已导入的行无法拒收。请改为在导入期间查找。",
    }),
  });

export type Rule = z.infer<typeof ruleSchema>;
export type ColumnRule = Rule & Required<Pick<Rule, "column" | "rejectIf">>;
export type Lookup = z.infer<typeof lookupSchema>;
export type OriginSettings<Type = Lookup["from"]["type"]> = Extract<Lookup["from"], { type: Type }>;
