import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { runSql, startMysql, startRedis } from "@/test/support/servers";
import { attachedTables } from "./attached";
import { inBrowser } from "./browser";
import { columnCache, importBesideCache, largeColumnCache } from "./cache";
import { computedColumns } from "./computed";
import { deviceFeed, enrichment } from "./feeds";
import { featuresByInterface } from "./features";
import { following } from "./follow";
import { csvImports, embeddedImports, memory, spellings } from "./imports";
import { keyedImports } from "./keys";
import { logs } from "./logs";
import { pages } from "./pages";
import type { Rig } from "./rig";
import { growth, shapes, smallImports } from "./shapes";
import { tableImports } from "./tables";
import { workbooks } from "./workbooks";

const parts: Record<string, (rig: Rig) => Promise<void>> = {
  csv: csvImports,
  embedded: embeddedImports,
  spellings,
  logs,
  xlsx: workbooks,
  json: deviceFeed,
  keys: keyedImports,
  enrich: enrichment,
  pages,
  cache: columnCache,
  "cache-import": importBesideCache,
  "cache-60m": largeColumnCache,
  computed: computedColumns,
  attached: attachedTables,
  tables: tableImports,
  memory,
  shapes,
  small: smallImports,
  follow: following,
  growth,
  browser: inBrowser,
  features: featuresByInterface,
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { scale: { type: "string", default: "1" }, "no-local-infile": { type: "boolean" } },
});
const unknown = positionals.find((name) => !(name in parts));
if (unknown) throw new Error(`There is no part named ${unknown}. The parts are ${Object.keys(parts).join(", ")}.`);

// The same for Millrace and its peers. Everything else, durability included, is as the server comes.
const settings = [
  "--innodb-buffer-pool-size=2G",
  "--innodb-log-file-size=512M",
  `--local-infile=${values["no-local-infile"] ? 0 : 1}`,
];
const [mysql, redis] = await Promise.all([startMysql(settings), startRedis()]);
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "millrace-bench-"));
try {
  const [server] = await runSql(mysql.url, "SELECT VERSION() AS version");
  console.log(
    `${os.availableParallelism()} cores (${os.cpus()[0]?.model}), Node ${process.version}, MySQL ${server!.version}, scale ${values.scale}`,
  );
  const rig: Rig = {
    servers: { mysqlUrl: mysql.url, redisUrl: redis.url },
    isMariadb: /mariadb/i.test(String(server!.version)),
    localInfile: !values["no-local-infile"],
    scaled: (rows) => Math.round(rows * Number(values.scale)),
    file: (name) => path.join(folder, name),
  };
  for (const name of positionals.length > 0 ? positionals : Object.keys(parts)) await parts[name]!(rig);
} finally {
  await Promise.all([mysql.remove(), redis.remove()]);
  fs.rmSync(folder, { recursive: true });
}
