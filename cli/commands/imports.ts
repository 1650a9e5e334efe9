import type { Command } from "commander";
import { MAX_LIST_SIZE } from "@/lib/core/fields";
import { heldBy } from "@/lib/features/imports/after-import/settled";
import type { ApiClient } from "@/server/api/client";
import { importId } from "../arguments";
import { apiCommand } from "../connection";
import { followImport, printImport, withoutProgress } from "../import-report";
import { printList, warn } from "../output";
import { addImportRejectCommands } from "./rejects";

async function listImports(api: ApiClient, { dataset }: { dataset?: string }): Promise<void> {
  if (dataset) await api("GET /datasets/:dataset", { dataset });
  for (let before: number | undefined; ;) {
    const { imports } = await api("GET /imports", { dataset, before, size: MAX_LIST_SIZE });
    await printList(imports.map(withoutProgress), (view) => ({
      id: String(view.id),
      dataset: view.dataset,
      file: view.file,
      state: view.state,
      read: view.counts.read,
      rejected: view.counts.rejected,
      started: view.createdAt.replace(/\.\d+/, ""),
    }));
    if (imports.length < MAX_LIST_SIZE) return;
    before = imports.at(-1)!.id;
  }
}

async function showImport(api: ApiClient, id: number): Promise<void> {
  const view = await api("GET /imports/:id", { id });
  for (const warning of view.warnings) warn(warning);
  await printImport(view);
}

async function undoImport(api: ApiClient, id: number): Promise<void> {
  const { dataset, delivery, replaces } = await api("GET /imports/:id", { id });
  if (delivery === "done" && !(await api("GET /datasets/:dataset", { dataset })).afterUndo) {
    warn({ message: `Undo does not reverse what the afterImport SQL of ${dataset} has done to other tables.` });
  }
  await printImport(await api("POST /imports/:id/undo", { id }));
  const notDelivered = replaces && heldBy(await api("GET /imports/:id", { id: replaces }));
  if (notDelivered) {
    warn(notDelivered);
    process.exitCode = 1;
  }
}

export function addImportsCommands(program: Command): void {
  const imports = program.command("imports").description("look at imports, and retry or undo them");
  const byId = (name: string, description: string, action: (api: ApiClient, id: number) => Promise<void>): Command =>
    apiCommand(imports, name, description, action).addArgument(importId());
  const list = apiCommand(imports, "list", "list imports, newest first", listImports);
  list.option("--dataset <name>", "only those of one dataset");
  byId("show", "show an import", showImport);
  addImportRejectCommands(imports);
  byId("cancel", "stop an import; none of its rows appear", async (api, id) =>
    printImport(await api("POST /imports/:id/cancel", { id })),
  );
  byId("retry", "resume a failed or cancelled import, and wait", async (api, id) => {
    await api("POST /imports/:id/retry", { id });
    await followImport(api, id);
  });
  byId("undo", "take an import's rows away, and restore those that it replaced", undoImport);
}
