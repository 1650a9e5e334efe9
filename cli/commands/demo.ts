import type { Command } from "commander";
import type { ApiClient } from "@/server/api/client";
import { wholeNumber } from "../arguments";
import { apiCommand } from "../connection";
import { followImport } from "../import-report";

async function demo(api: ApiClient, { into, rows }: { into?: string; rows?: number }): Promise<void> {
  await followImport(api, (await api("POST /demo", { dataset: into, rows })).id);
}

export function addDemoCommand(program: Command): void {
  apiCommand(program, "demo", "import six months of made-up logs, with a payment outage to find", demo)
    .option("--into <dataset>", "a new dataset (default: demo_logs)")
    .option("--rows <number>", "how many rows (default: 500000)", wholeNumber);
}
