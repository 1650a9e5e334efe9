import { z } from "zod";
import { datasetNameSchema } from "@/lib/core/dataset/definition";
import { MillraceError } from "@/lib/core/errors";
import { findDataset } from "@/lib/features/datasets/datasets";
import { importView, importViewSchema } from "@/lib/features/imports/import-view";
import { queueImport } from "@/lib/features/imports/queue-import";
import { spoolBytes } from "@/lib/features/imports/spool/spool";
import { defineUseCase } from "@/lib/runtime/use-case";
import { generateLogs } from "./logs";

const nameTaken = (name: string): MillraceError =>
  new MillraceError("DEMO_DATASET_EXISTS", {
    en: `The dataset ${name} already exists, and sample rows go only into a new one. Drop it, or choose another name.`,
    zh: `数据集 ${name} 已存在，而示例数据只能导入新的数据集。请先删除它，或另选名称。`,
    remedies: [{ name: "into" }],
    kind: "conflict",
  });

async function* logBytes(rows: number, signal: AbortSignal): AsyncGenerator<Uint8Array> {
  for (const chunk of generateLogs({ rows })) {
    signal.throwIfAborted();
    yield Buffer.from(chunk);
  }
}

export const demoRoutes = {
  "POST /demo": defineUseCase({
    summary: "Generate six months of a shop's request logs, and queue their import into a new dataset",
    role: "operator",
    input: z.object({
      dataset: datasetNameSchema.default("demo_logs"),
      rows: z.int().min(1).max(20_000_000).default(500_000),
    }),
    output: importViewSchema,
    audit: ({ dataset }, { id, file }) => ({
      action: "import.start",
      subject: dataset,
      details: { file, imports: [id] },
    }),
    async run({ dataset, rows }, { services, caller, signal }) {
      if (await findDataset(services.catalog, dataset)) throw nameTaken(dataset);
      const file = await spoolBytes(services.folder, logBytes(rows, signal));
      const [job] = await queueImport(services, file, {
        dataset,
        fileName: "shop-requests.csv",
        options: {},
        startedBy: caller.name,
      });
      return importView(job!);
    },
  }),
};
