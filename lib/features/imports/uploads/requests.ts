import { z } from "zod";
import { datasetNameSchema, zoneSchema } from "@/lib/core/dataset/definition";
import { readSettingsSchema } from "@/lib/core/dataset/read-settings";
import { idSchema } from "@/lib/core/fields";
import { choicesSchema } from "./choices";

const fileRequestSchema = choicesSchema.extend({
  id: z.string(),
  entry: z.int().min(0).optional().describe("One file of a zip, by its index in the preview's `entries`"),
  ifAsked: readSettingsSchema
    .optional()
    .describe("Answers, such as `dateOrder`, that count only if the file leaves their question open"),
});

export const previewRequestSchema = fileRequestSchema.extend({
  dataset: datasetNameSchema.optional(),
  taken: z.array(z.string()).default([]).describe("Names that are not to be proposed for a new dataset"),
  defaultZone: zoneSchema.optional().describe("For a dataset that has no zone yet"),
  layoutBefore: z.string().optional().describe("The `layoutAfter` of a file that will be imported before this one"),
});

export const importRequestSchema = fileRequestSchema.extend({
  dataset: datasetNameSchema,
  remember: z
    .union([z.boolean(), readSettingsSchema])
    .default(false)
    .describe("Reading settings for the dataset to keep. `true` means those in `options`"),
  version: z
    .string()
    .nullable()
    .optional()
    .describe("The preview's. If the choices change a definition that has another version, the call is refused"),
  keep: z.boolean().default(false).describe("Keeps the upload, for another of its files, sheets or tables"),
  retries: idSchema.optional().describe("The reopened import, which runs again if the dataset is still the same"),
});

export type PreviewRequest = z.output<typeof previewRequestSchema>;
export type ImportRequest = z.output<typeof importRequestSchema>;
