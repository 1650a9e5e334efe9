// The list of uploads. It outlives the wizard's page and, in the tab's session storage, a reload.
import { z } from "zod";
import { onDuplicateSchema } from "@/lib/core/dataset/definition";
import { readSettingsSchema } from "@/lib/core/dataset/read-settings";
import type { Failure } from "@/lib/core/errors";
import { failureSchema } from "@/lib/core/failure";
import { fromJson } from "@/lib/core/json";
import { columnChoiceSchema } from "@/lib/features/imports/uploads/column-choice";
import type { Preview } from "@/lib/features/imports/uploads/preview-view";

const names = z.array(z.string());

const fileSchema = z.object({
  key: z.int(),
  name: z.string(),
  size: z.number(),
  lastModified: z.number().optional(),
  /** An `interrupted` file has to be chosen again, because a reload takes away the page's right to read it. */
  state: z.enum(["waiting", "sending", "sent", "interrupted", "failed"]),
  /** The server's name for it, once it has one. */
  id: z.string().optional(),
  error: failureSchema.optional(),
});

export const datasetOptionsSchema = z
  .object({ time: z.string(), noTime: z.boolean(), key: names, zone: z.string(), onDuplicate: onDuplicateSchema })
  .partial();

const ownOptionsSchema = readSettingsSchema.extend({ force: z.boolean().optional(), replaces: z.int().optional() });

/** The choices that the files for one dataset share. Whatever is absent is guessed. */
const draftSchema = z.object({
  dataset: z.string().optional(),
  /** Until a person has chosen or confirmed it, the dataset is proposed anew with each check of its leading item. */
  chosen: z.boolean().optional(),
  proposedFor: z.int().optional(),
  /** The link to the wizard named it, so it takes files with any headers. */
  linked: z.boolean().optional(),
  /** The name is being typed, for a new dataset. */
  naming: z.boolean().optional(),
  /** Those of its leading item, by which the others are sorted in. */
  headers: names.optional(),
  options: datasetOptionsSchema,
  columns: z.array(columnChoiceSchema).catch([]),
  /** The item whose reading settings the dataset is to keep. Absent until the box has been ticked or cleared. */
  remember: z.union([z.int(), z.literal(false)]).optional(),
});

/** All that an item takes from the rest of the list. */
const sharedSchema = z.object({
  draft: draftSchema,
  kept: z.object({ item: z.int(), settings: readSettingsSchema.catch({}) }).optional(),
  ifAsked: readSettingsSchema.catch({}),
});

/** What becomes one import: a file, a file in a zip, a sheet or a table. */
const itemSchema = z.object({
  key: z.int(),
  file: z.int(),
  entry: z.object({ index: z.int(), name: z.string() }).optional(),
  draft: z.int(),
  /** Its headers have been compared with the draft's, so it stays there. */
  placed: z.boolean().optional(),
  // A setting may have been half typed when it was stored.
  options: ownOptionsSchema.catch({}),
  /** The field for a log's pattern is open. */
  writesPattern: z.boolean().optional(),
  /** Import was clicked with these choices. It starts once it has arrived and passed its check. */
  pending: sharedSchema.optional(),
  /** What its check said when its import was requested. From then on the request is repeated until it is answered. */
  requested: z
    .object({
      dataset: z.string(),
      version: z.string().nullable(),
      zone: z.string().optional(),
      widths: z.array(z.int()).optional(),
    })
    .optional(),
  /** The import that was reopened. */
  retries: z.int().optional(),
  /** Why that import failed, or why this one was refused. */
  failure: failureSchema.optional(),
});

const storedSchema = z.object({
  nextKey: z.int(),
  files: z.array(fileSchema),
  items: z.array(itemSchema),
  drafts: z.record(z.string(), draftSchema),
});

export type UploadedFile = z.output<typeof fileSchema>;
export type Draft = z.output<typeof draftSchema>;
export type Shared = z.output<typeof sharedSchema>;
export type OwnOptions = z.output<typeof ownOptionsSchema>;

export interface Check {
  /** The request that it answers. Absent once the answer may be out of date. */
  key?: string;
  /** The latest that could be made. It stays in view beside an error. */
  preview?: Preview;
  error?: Failure;
  /** The file was still arriving. */
  early: boolean;
}

export type Item = z.output<typeof itemSchema> & { check?: Check };

export interface QueueState extends Omit<z.output<typeof storedSchema>, "items"> {
  items: Item[];
  /** By dataset, the layout that it will have once the imports started from this list are done. */
  layouts: Record<string, string | undefined>;
  /** Why the server is out of reach. Everything resumes by itself. */
  outage?: unknown;
}

export const emptyState: QueueState = { nextKey: 0, files: [], items: [], drafts: {}, layouts: {} };
export const blankDraft: Draft = { options: {}, columns: [] };

export const fileOf = ({ files }: QueueState, item: Item): UploadedFile => files.find(({ key }) => key === item.file)!;
export const isArriving = ({ state }: UploadedFile): boolean => state === "waiting" || state === "sending";

/** The first of a draft's items that is known to belong to it, or else the first of all. */
export function leadOf({ items }: QueueState, draft: number): Item {
  const own = items.filter((item) => item.draft === draft);
  return own.find(({ placed }) => placed) ?? own[0]!;
}

export function loadState(storageKey: string): QueueState {
  try {
    const stored = fromJson(storedSchema, sessionStorage.getItem(storageKey)) ?? emptyState;
    const files = stored.files.map((file) => (isArriving(file) ? { ...file, state: "interrupted" as const } : file));
    return { ...stored, files, layouts: {} };
  } catch {
    // Another version of Millrace wrote it, or the browser allows no storage.
    return emptyState;
  }
}

export function saveState(storageKey: string, { nextKey, files, items, drafts }: QueueState): void {
  const unchecked = items.map((item) => ({ ...item, check: undefined }));
  try {
    sessionStorage.setItem(storageKey, JSON.stringify({ nextKey, files, drafts, items: unchecked }));
  } catch {
    // The list still works until a reload.
  }
}
