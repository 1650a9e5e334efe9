import type { Command } from "commander";
import type { ApiClient } from "@/server/api/client";
import { apiCommand } from "../connection";
import { print } from "../output";

interface AttachOptions {
  table: string;
  database?: string;
  time?: string;
  zone?: string;
  writable?: boolean;
}

async function attach(api: ApiClient, name: string, options: AttachOptions): Promise<void> {
  const { datasets } = await api("GET /datasets");
  // Attaching again keeps the dataset's rules, lookups and other settings.
  const isKnown = datasets.some((dataset) => dataset.name === name && dataset.table);
  const known = isKnown ? await api("GET /datasets/:dataset", { dataset: name }) : undefined;
  const table = { url: options.database ?? known?.table?.url, name: options.table, writable: options.writable };
  const definition = { ...known, name, table, time: options.time, zone: options.zone };
  const stored = await api("POST /datasets", { definition });
  const order = stored.time ? `by ${stored.time}, in the zone ${stored.zone}` : "without a time column";
  await print(stored, () => `Attached ${table.name} as ${name}, ${order}. See its rows with: millrace query ${name}`);
}

export function addAttachCommand(program: Command): void {
  apiCommand(program, "attach <name>", "explore tables that another application writes, in place", attach)
    .requiredOption("--table <pattern>", "a table, or a pattern with {yyyy}, {yy}, {MM}, {dd} or *")
    .option("--database <url>", "mysql://user:password@host:3306/database (default: DATABASE_URL)")
    .option("--time <column>", "the column that orders the rows (default: guessed)")
    .option("--zone <zone>", "the zone of DATETIME values (default: the database server's)")
    .option("--writable", "let imports load into the tables");
}
