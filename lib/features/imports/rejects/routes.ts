import { z } from "zod";
import { idSchema, MAX_LIST_SIZE, pagingFields } from "@/lib/core/fields";
import { download } from "@/lib/runtime/download";
import { defineUseCase, responseOf } from "@/lib/runtime/use-case";
import { importView, type ImportView, importViewSchema, startedImportsSchema } from "../import-view";
import { commonValues, commonValuesSchema } from "./common-values";
import { correctReject, dismiss } from "./correct";
import { correctionSchema, rowSchema } from "./correction";
import { listImportRejects, listRejects, rejectPageSchema, rejectWithCellsSchema } from "./list";
import { originalImport, replayAsTheyAre, replayCorrected } from "./queue-replay";
import { selectionSchema } from "./selection";

const audit = (
  { dataset }: { dataset: string },
  { imports }: { imports: ImportView[] },
): { action: string; subject: string; details: unknown } => ({
  action: "import.replay",
  subject: dataset,
  details: { imports: imports.map(({ id }) => id) },
});

export const rejectRoutes = {
  "GET /imports/:id/rejects": defineUseCase({
    summary: "List the rejects of an import that no replay has brought in, in row order",
    role: "viewer",
    input: z.object({ id: idSchema, afterRow: z.int().min(0).default(0), size: pagingFields.size }),
    output: z.object({ rejects: z.array(rejectWithCellsSchema) }).meta({ id: "RejectList" }),
    run: async (input, { services, signal }) => ({ rejects: await listImportRejects(services, input, signal) }),
  }),
  "POST /imports/:id/rejects/correct": defineUseCase({
    summary: "Queue a replay of one reject, with some of its cells changed",
    role: "operator",
    input: correctionSchema,
    output: importViewSchema,
    audit: (_, replay) => audit(replay, { imports: [replay] }),
    run: async (correction, context) => importView(await correctReject(context, correction)),
  }),
  "POST /imports/:id/rejects/dismiss": defineUseCase({
    summary: "Close rejects permanently, without importing them",
    role: "operator",
    input: z.object({ id: idSchema, rows: z.array(rowSchema).min(1).max(MAX_LIST_SIZE) }),
    output: z.object({ dismissed: z.int().describe("How many of them were still open") }),
    audit: ({ id, rows }) => ({ action: "rejects.dismiss", subject: String(id), details: { rows } }),
    run: async ({ id, rows }, context) => ({ dismissed: await dismiss(context, id, rows) }),
  }),
  "POST /imports/:id/replay": defineUseCase({
    summary: "Queue a replay of an import's rejects as they are",
    role: "operator",
    input: z.object({ id: idSchema }),
    output: importViewSchema,
    audit: (_, replay) => audit(replay, { imports: [replay] }),
    async run({ id }, context) {
      const { dataset } = await originalImport(context.services.catalog, id);
      return importView((await replayAsTheyAre(context, { dataset: dataset!, import: id }))[0]!);
    },
  }),
  "GET /datasets/:dataset/rejects": defineUseCase({
    summary: "Page through a dataset's open rejects, by import, date, reason and column",
    role: "viewer",
    input: selectionSchema.extend({ page: z.int().min(1).default(1), size: pagingFields.size }),
    output: rejectPageSchema,
    run: (input, { services, signal }) => listRejects(services, input, signal),
  }),
  "GET /datasets/:dataset/rejects/values": defineUseCase({
    summary: "Count the values at fault in the newest open rejects",
    role: "viewer",
    input: selectionSchema,
    output: commonValuesSchema,
    run: (selection, { services, signal }) => commonValues(services, selection, signal),
  }),
  "GET /datasets/:dataset/rejects/sheet": defineUseCase({
    summary: "Download open rejects as a workbook of text cells, to be corrected",
    role: "viewer",
    input: selectionSchema,
    output: responseOf("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    audit: ({ dataset, ...details }) => ({ action: "rejects.export", subject: dataset, details }),
    async run(selection, { services, signal }) {
      const { rejectsSheet } = await import("./sheet");
      const name = `${[selection.dataset, selection.import ?? []].flat().join("-")}-rejects`;
      return download(await rejectsSheet(services, selection, signal), name, "xlsx");
    },
  }),
  "POST /datasets/:dataset/rejects/sheet": defineUseCase({
    summary: "Queue replays of the corrected rejects in the request's body",
    role: "operator",
    takesBody: true,
    input: selectionSchema
      .pick({ dataset: true, import: true })
      .extend({ file: z.string().max(255).default("the sheet") }),
    output: startedImportsSchema,
    audit,
    run: async ({ file, ...selection }, context) => ({
      imports: (await replayCorrected(context, selection, file)).map(importView),
    }),
  }),
  "POST /datasets/:dataset/rejects/replay": defineUseCase({
    summary: "Queue replays of open rejects as they are, one for each import",
    role: "operator",
    input: selectionSchema,
    output: startedImportsSchema,
    audit,
    run: async (selection, context) => ({
      imports: (await replayAsTheyAre(context, selection)).map(importView),
    }),
  }),
};
