import { z } from "zod";
import { idSchema } from "@/lib/core/fields";
import { defineUseCase } from "@/lib/runtime/use-case";
import { importView, startedImportsSchema } from "../import-view";
import { importUpload } from "./import-upload";
import { previewUpload } from "./preview";
import { previewSchema } from "./preview-view";
import { reopenedSchema, reopenImport } from "./reopen";
import { importRequestSchema, previewRequestSchema } from "./requests";
import { withUpload } from "./uploads";

export const uploadRoutes = {
  "POST /uploads/:id/preview": defineUseCase({
    summary: "Show how an upload would be imported, even before all of it has arrived",
    role: "operator",
    input: previewRequestSchema,
    output: z.object({ preview: previewSchema.nullable().describe("Null while too little has arrived") }),
    run: (request, context) =>
      withUpload(context.services.folder, request.id, context.caller, async (upload) => ({
        preview: await previewUpload(upload, request, context),
      })),
  }),
  "POST /uploads/:id/import": defineUseCase({
    summary: "Import a finished upload, creating the dataset if it is new",
    role: "operator",
    input: importRequestSchema,
    output: startedImportsSchema,
    audit: ({ dataset, columns, retries }, { imports }) => ({
      action: retries !== undefined && retries === imports[0]?.id ? "import.retry" : "import.start",
      subject: dataset,
      details: {
        file: imports[0]?.file,
        imports: imports.map(({ id }) => id),
        columns: columns.length > 0 ? columns : undefined,
      },
    }),
    run: async (request, context) => ({ imports: (await importUpload(request, context)).map(importView) }),
  }),
  "POST /imports/:id/reopen": defineUseCase({
    summary: "Make an upload of a failed or cancelled import's file, to import it with other choices",
    role: "operator",
    input: z.object({ id: idSchema }),
    output: reopenedSchema,
    run: ({ id }, { services, caller }) => reopenImport(services, id, caller),
  }),
};
