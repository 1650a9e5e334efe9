import assert from "node:assert/strict";
import { chromium } from "playwright-core";
import type { Installation } from "@/test/support/installation";
import { chromiumPath } from "@/test/support/programs";
import { runSql } from "@/test/support/servers";
import { untilCached } from "./cache";
import { computed } from "./computed";
import { logColumns, START_MS, timeText, writeLines, writeLogs } from "./data";
import { commands, type Interface, requests, screens } from "./interfaces";
import { variedAccess, writeLog } from "./logs";
import { formatSeconds, line, seconds } from "./measure";
import { apply, createPlainTable, discard, inFresh, type Rig, type StoreName, stores } from "./rig";
import { serve, type Web } from "./web";

interface Scene {
  rig: Rig;
  store: StoreName;
  installation: Installation;
  web: Web;
  /** By name. Each has datasets of its own, so that none is given another's answer. */
  interfaces: Record<string, Interface>;
  rows: number;
}

async function timeEach(
  { interfaces }: Scene,
  work: string,
  use: (via: Interface, name: string) => Promise<unknown>,
): Promise<void> {
  const times: string[] = [];
  for (const [name, via] of Object.entries(interfaces)) times.push(formatSeconds(await seconds(() => use(via, name))));
  line([`  ${work}`, ...times]);
}

async function timeImports(
  scene: Scene,
  work: string,
  { prefix, file }: { prefix: string; file: string },
  define: (dataset: string) => Promise<object> | object,
): Promise<void> {
  const { installation, web, interfaces, rows } = scene;
  const datasets = Object.keys(interfaces).map((name) => `${prefix}_${name}`);
  for (const name of datasets) await apply(installation, { name, ...(await define(name)) });
  const times: string[] = [];
  for (const [index, via] of Object.values(interfaces).entries()) {
    const dataset = datasets[index]!;
    times.push(formatSeconds(await seconds(() => via.import(dataset, file))));
    assert.equal((await web.get("GET /datasets/:dataset/rows", { dataset, fresh: true })).total, rows);
    // Building the cache would slow whatever is timed next.
    if (prefix !== "table") await untilCached(web, dataset, rows);
  }
  line([`  ${work}`, ...times]);
}

async function timeFeatures(scene: Scene): Promise<void> {
  const { rig, store, installation, rows } = scene;
  const { mysqlUrl } = rig.servers;
  const csv = writeLogs(rig.file("logs.csv"), { rows }).file;
  const log = writeLog(rig.file("access.log"), rows, variedAccess());
  const record = (index: number): string =>
    `${timeText(START_MS + index * 5000)} ${`A${index}`.padEnd(10)}${((index % 9973) / 4).toFixed(2).padStart(10)}`;
  const fixed = writeLines(rig.file("bank.txt"), "", rows, record);

  await timeImports(scene, "an access log", { prefix: "log", file: log }, () => ({}));
  await timeImports(scene, "fixed widths", { prefix: "fixed", file: fixed }, () => ({
    read: { widths: [24, 10, 10] },
  }));
  await timeImports(scene, "computed columns", { prefix: "d", file: csv }, () => ({ columns: computed }));
  await timeImports(scene, "into an attached table", { prefix: "table", file: csv }, async (name) => {
    await runSql(mysqlUrl, `CREATE DATABASE ${name}`);
    await createPlainTable(`${mysqlUrl}/${name}`, logColumns);
    return { table: { url: `${mysqlUrl}/${name}`, name: "plain", writable: true } };
  });
  if (store === "mysql")
    await timeImports(scene, "with delivery", { prefix: "sent", file: csv }, async (name) => {
      await runSql(installation.env.DATABASE_URL, `CREATE TABLE to_${name} (id BIGINT PRIMARY KEY, status INT)`);
      return { afterImport: `INSERT INTO to_${name} SELECT id, status FROM ${name} WHERE _import = :import` };
    });
  await timeEach(scene, "a page of an attached table", (via, name) => via.page(`table_${name}`));
  await timeEach(scene, "a sorted page", (via, name) => via.page(`d_${name}`, "-duration"));
  await timeEach(scene, "a percentile by group", (via, name) => via.summary(`d_${name}`, "service", "p95:duration"));
  await timeEach(scene, "SQL that joins two datasets", (via, name) =>
    via.sql(`SELECT service, COUNT(*) FROM d_${name} d JOIN log_${name} l ON l._row = d.id GROUP BY 1`),
  );
  await timeEach(scene, "a sorted export", (via, name) => via.export(`d_${name}`, "-duration"));
  for (const name of Object.keys(scene.interfaces)) await runSql(mysqlUrl, `DROP DATABASE table_${name}`);
  discard(...[csv, log, fixed].map((file) => ({ file })));
}

export async function featuresByInterface(rig: Rig): Promise<void> {
  const browser = await chromium.launch({ executablePath: chromiumPath });
  try {
    for (const store of stores)
      for (const rows of [1000, rig.scaled(1e6)])
        await inFresh(rig, store, async (installation) => {
          const web = await serve(installation);
          const page = await browser.newPage({ baseURL: web.url, extraHTTPHeaders: web.headers, locale: "en-US" });
          const output = rig.file("export.csv");
          const interfaces = {
            cli: commands(installation, output),
            api: requests(web, output),
            browser: screens(page),
          };
          console.log();
          line([`${rows} rows on ${store}, with the server running (one run)`, ...Object.keys(interfaces)]);
          await timeFeatures({ rig, store, installation, web, interfaces, rows });
          await page.close();
        });
  } finally {
    await browser.close();
  }
}
