import { z } from "zod";
import { defineUseCase } from "@/lib/api/use-case";
import type { Reject } from "@/lib/conversion/types";
import { findImport } from "@/lib/imports/import-view";
import { idSchema } from "@/lib/jobs/routes";
import { readRejects } from "@/lib/store/rejects";

export const rejectRoutes = {
  "GET /imports/:id/rejects": defineUseCase({
    summary: "List an import's rejects in row order",
    role: "viewer",
    input: z.object({ id: idSchema, afterRow: z.int().min(0).default(0), size: z.int().min(1).max(1000).default(50) }),
    async run({ id, afterRow, size }, { services, signal }): Promise<{ rejects: Reject[] }> {
      await findImport(services, id);
      return { rejects: await services.store.read(signal, (session) => readRejects(session, id, afterRow, size)) };
    },
  }),
};
