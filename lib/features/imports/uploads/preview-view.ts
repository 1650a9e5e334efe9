import { z } from "zod";
import { rejectSchema } from "@/lib/convert/schema";
import type { Plan } from "@/lib/convert/types";
import { type Definition, onDuplicateSchema } from "@/lib/core/dataset/definition";
import type { Layout } from "@/lib/core/dataset/layout";
import { type ReadSettings, readSettingsSchema } from "@/lib/core/dataset/read-settings";
import { failureSchema, noticeSchema } from "@/lib/core/failure";
import { distinctHeaders, sameName } from "@/lib/core/values/names";
import { columnTypes } from "@/lib/core/values/types";
import type { Inspection } from "@/lib/formats/inspect";
import { handlerOf } from "@/lib/formats/registry";
import { shownRowSchema } from "../schemas";
import type { TablePreview } from "../tables/preview";
import { type FirstLines, firstLinesSchema } from "./first-lines";
import { outlookSchema } from "./outlook";
import { tableViewSchema } from "./table-view";

const names = z.array(z.string());
const skippedLines = z.array(z.object({ row: z.int(), text: z.string() }));

const previewColumnSchema = z.object({
  name: z.string(),
  type: z.enum(columnTypes),
  guessed: z.boolean(),
  headers: names.describe("The headers that fill it in this file"),
  standing: z
    .enum(["stored", "declared", "new"])
    .describe("It has rows, is in the definition, or comes with this file"),
  provided: z.boolean().describe("This file or a lookup fills it"),
});

export const previewSchema = z.object({
  dataset: z.object({
    name: z.string(),
    exists: z.boolean(),
    bound: z.boolean().describe("It has rows, so its time, key and zone are fixed"),
    zone: z.string().optional(),
    version: z.string().nullable().describe("Of its definition. Null if it is new"),
    onDuplicate: onDuplicateSchema,
    table: z.string().optional().describe("The name or pattern of its tables, if it is attached and writable"),
  }),
  file: z.string().describe("The file that is shown"),
  entries: names.optional().describe("For a zip, all the files in it"),
  problem: failureSchema.optional(),
  read: readSettingsSchema.describe("How the file was read, by a setting or by a guess"),
  text: firstLinesSchema.optional().describe("The first lines of a log, of fixed widths, or of text without structure"),
  sheets: names,
  headers: names,
  title: skippedLines,
  footer: skippedLines.optional().describe("Absent if the end of the file was not reached"),
  columns: z.array(previewColumnSchema).describe("Empty if `problem` kept them from being worked out"),
  written: z.array(shownRowSchema).describe("The first records as they are written, by header"),
  rows: z.array(shownRowSchema).describe("The same records as they would be stored, by column"),
  rejects: z.array(rejectSchema),
  time: z.string().nullable(),
  key: names,
  warnings: z.array(noticeSchema),
  borrowed: readSettingsSchema.describe("Those of `ifAsked` that this file needed"),
  layoutAfter: z.string().optional().describe("The `layoutBefore` of the next file into the same dataset"),
  ...outlookSchema.shape,
  ...tableViewSchema.shape,
});

export type Preview = z.output<typeof previewSchema>;
export type PreviewColumn = z.output<typeof previewColumnSchema>;

/** The dataset without this import's choices. */
export interface DatasetBefore {
  definition: Definition;
  layout: Layout | null;
}

function settingsOf({ packing, format, topRow }: Inspection, plan: Plan | undefined): ReadSettings {
  const spellings = plan?.columns.map(({ spelling }) => spelling) ?? [];
  return {
    ...("sheet" in packing ? { sheet: packing.sheet || undefined } : { encoding: packing.encoding ?? "utf-8" }),
    dateOrder: spellings.find(({ dateOrder }) => dateOrder)?.dateOrder,
    decimalMark: spellings.find(({ decimalMark }) => decimalMark)?.decimalMark,
    ...handlerOf(format).settingsOf(format, topRow),
  };
}

function columnsOf({ layout, columns, provided, reading }: Plan, before: DatasetBefore): PreviewColumn[] {
  const headers = distinctHeaders(reading.format.fields);
  return layout.columns.map(({ name, type, guessed }, i) => {
    const isIn = (list: Array<{ name: string }> = []): boolean => list.some((column) => sameName(column.name, name));
    const standing = isIn(before.layout?.columns) ? "stored" : isIn(before.definition.columns) ? "declared" : "new";
    return {
      name,
      type,
      guessed,
      headers: columns[i]!.fields.map((field) => headers[field]!),
      standing,
      provided: provided.includes(name),
    };
  });
}

export function previewView(
  { inspection, plan, ...shown }: TablePreview & { text?: FirstLines },
  before: DatasetBefore,
): Omit<Preview, "dataset" | "file" | "borrowed"> {
  return {
    ...shown,
    read: inspection ? settingsOf(inspection, plan) : {},
    sheets: inspection && "sheet" in inspection.packing ? inspection.packing.sheets : [],
    title: inspection?.title.slice(0, 100).map(({ row, text }) => ({ row, text: text.slice(0, 300) })) ?? [],
    columns: plan ? columnsOf(plan, before) : [],
    time: (plan?.layout ?? before.layout)?.time ?? null,
    key: (plan?.layout ?? before.layout)?.key ?? [],
    warnings: plan?.warnings ?? [],
  };
}
