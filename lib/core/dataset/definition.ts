import { z } from "zod";
import { identifierSchema } from "../fields";
import { inBothLanguages } from "../validation";
import { columnTypes } from "../values/types";
import { isZone } from "../values/zones";
import { expressionSchema, lookupSchema, ruleSchema } from "./lookups";
import { readSettingsSchema } from "./read-settings";
import { tableSettingsSchema } from "./table";

/** It names a view, and with a suffix its shards, so it must not look like another dataset's table. */
export const datasetNameSchema = identifierSchema.refine(
  (name) => !/^millrace_|_(all|rejects|\d{4}_\d\d)$/i.test(name),
  inBothLanguages({
    en: "The name must not start with millrace_ or end in _all, _rejects or a month such as _2026_03.",
    zh: "名称不能以 millrace_ 开头，也不能以 _all、_rejects 或 _2026_03 这样的月份结尾。",
  }),
);

export const zoneSchema = z.string().refine(
  isZone,
  inBothLanguages({
    en: "This is not a time zone. Use a name such as Asia/Shanghai.",
    zh: "这不是有效的时区。请使用 Asia/Shanghai 这样的名称。",
  }),
);

export const columnDefinitionSchema = z.strictObject({
  name: z.string().min(1),
  /** The name under which its values are stored, if that is to change. */
  was: z.string().min(1).optional(),
  label: z.string().optional(),
  from: z.union([z.string(), z.array(z.string()).length(2)]).optional(),
  /** Computes the value from the record's other columns. In it, the column's own name is its cell's text. */
  expression: expressionSchema.optional(),
  type: z.enum(columnTypes).optional(),
  /** Marks `type` as Millrace's own guess, so that applying what `dataset show` printed sets nothing. */
  guessed: z.boolean().optional(),
  format: z.string().optional(),
  /** For a format without a year. */
  year: z.int().min(1000).max(9999).optional(),
  /** The file's column is left out. */
  ignore: z.boolean().optional(),
});

/** What becomes of a record whose key is stored already. Only attached tables can `reject` it. */
export const onDuplicateSchema = z.enum(["replace", "skip", "reject"]);

/** What a person has declared about a dataset. What was inferred from its files is stored apart, as its layout. */
export const definitionSchema = z.strictObject({
  name: datasetNameSchema,
  /** Present on an attached dataset, whose rows are those of tables that Millrace does not own. */
  table: tableSettingsSchema.optional(),
  /** Absent means guess; null means that the dataset has no time. */
  time: z.string().min(1).nullable().optional(),
  zone: zoneSchema.optional(),
  key: z.array(z.string().min(1)).default([]),
  onDuplicate: onDuplicateSchema.default("replace"),
  columns: z.array(columnDefinitionSchema).default([]),
  otherColumns: z.enum(["add", "ignore", "fail"]).default("add"),
  read: readSettingsSchema.default({}),
  allowRepeats: z.boolean().default(false),
  rules: z.array(ruleSchema).default([]),
  lookups: z.array(lookupSchema).default([]),
  /** SQL that runs once for each published import, with `:import` bound. MySQL only. */
  afterImport: z.string().min(1).nullable().default(null),
  /** When `afterImport` fails, `hold` keeps later imports' SQL waiting, and `undo` undoes the import. */
  afterImportFailure: z.enum(["hold", "undo"]).default("hold"),
  /** SQL that runs once when a delivered import is undone or replaced, with `:import` bound. */
  afterUndo: z.string().min(1).nullable().default(null),
  retainMonths: z.int().min(1).max(1200).nullable().default(null),
});

/** A definition as it is applied: what it leaves out here is filled in by `completeDefinition`. */
export const givenDefinitionSchema = definitionSchema.extend({
  key: definitionSchema.shape.key.unwrap().optional(),
  onDuplicate: onDuplicateSchema.optional(),
});

export type GivenDefinition = z.infer<typeof givenDefinitionSchema>;
export type ColumnDefinition = z.infer<typeof columnDefinitionSchema>;
export type Definition = z.infer<typeof definitionSchema>;

/** A time, zone or key that is left out stays as it is in `stored`. */
export function completeDefinition(given: GivenDefinition, stored?: Definition): Definition {
  const { time = stored?.time, zone = stored?.zone, key = stored?.key ?? [] } = given;
  return { ...given, time, zone, key, onDuplicate: given.onDuplicate ?? (given.table ? "reject" : "replace") };
}
