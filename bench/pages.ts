import assert from "node:assert/strict";
import { openAsBlob } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { type Connection, createConnection, type RowDataPacket } from "mysql2/promise";
import type { Installation } from "@/test/support/installation";
import { untilCached } from "./cache";
import { HALF_YEAR_MS, logColumns, type Sample, services, START_MS, writeLines, writeLogs } from "./data";
import { compare, heading, median, medianSeconds, percentile, report, seconds } from "./measure";
import { command, createPlainTable, discard, onEachStore, type Rig, runPeer, type StoreName } from "./rig";
import { serve, spreadPages, type Web } from "./web";

const SIZE = 50;
const READERS = 20;
const shards = [6, 5, 4, 3, 2, 1].map((month) => `d_2026_0${month}`);
const filters: Record<string, string> = {
  "level:ERROR": "level = 'ERROR'",
  "status:>=404": "status >= 404",
  "level:WARN": "level = 'WARN'",
  "status:201": "status = 201",
  "service:billing": "service = 'billing'",
  "duration:>500": "duration > 500",
  "service:stock status:500": "service = 'stock' AND status = 500",
};

const rowsOf = async (connection: Connection, statement: string): Promise<RowDataPacket[]> =>
  (await connection.query<RowDataPacket[]>(statement))[0];

/** A COUNT for each monthly table, then LIMIT and OFFSET in those that hold the page. */
async function countAndWalk(connection: Connection, page: number, where: string): Promise<string> {
  let [total, ids] = [0, [] as unknown[]];
  for (const table of shards) {
    const matching = `FROM ${table} WHERE time >= '2026-01-01' AND time < '2026-07-01' AND ${where}`;
    const count = Number((await rowsOf(connection, `SELECT COUNT(*) AS n ${matching}`))[0]!.n);
    const offset = Math.max((page - 1) * SIZE - total, 0);
    total += count;
    if (offset >= count || ids.length === SIZE) continue;
    const rows = await rowsOf(
      connection,
      `SELECT * ${matching} ORDER BY time DESC, _import DESC, _row DESC LIMIT ${SIZE - ids.length} OFFSET ${offset}`,
    );
    ids = [...ids, ...rows.map((row) => row.id)];
  }
  return String([total, ids]);
}

/** The peer's answers, and the median time that it took over them. */
interface Baseline {
  time: number;
  asked: Array<{ page: number; where?: string; answer: string }>;
}

async function baseline(connection: Connection, pages: number[], wheres: Array<string | undefined>): Promise<Baseline> {
  const questions = pages.flatMap((page) => wheres.map((where) => ({ page, where })));
  const asked: Baseline["asked"] = [];
  const time = await medianSeconds(questions, async ({ page, where }) => {
    asked.push({ page, where, answer: await countAndWalk(connection, page, where ? filters[where]! : "TRUE") });
  });
  return { time, asked };
}

/** Times the same pages through the API, and checks that they hold the same rows. */
async function compareWith(web: Web, work: string, { asked, time }: Baseline, faster: number): Promise<void> {
  const range = { dataset: "d", from: "2026-01-01", to: "2026-06-30" };
  const ours = await medianSeconds(asked, async ({ page, where, answer }) => {
    const { total, rows } = await web.get("GET /datasets/:dataset/rows", { ...range, page, where });
    assert.equal(String([total, rows.map((row) => row.id)]), answer);
  });
  compare(work, ours, time, { faster });
}

async function sqlView(connection: Connection, installation: Installation, sample: Sample): Promise<void> {
  const url = installation.env.DATABASE_URL;
  await createPlainTable(url, logColumns);
  await runPeer("loadData", sample.file, logColumns, url);
  const team = (index: number): string => `${services[index]},team-${index % 2}`;
  const teamsFile = writeLines(`${sample.file}.teams`, "service,team\n", services.length, team);
  await command(installation, "import", teamsFile, "--into", "teams");
  await connection.query(
    "CREATE TABLE plain_teams (service VARCHAR(255) PRIMARY KEY, team VARCHAR(255)) CHARACTER SET utf8mb4",
  );
  await connection.query("INSERT INTO plain_teams SELECT service, team FROM teams");
  const march = "time >= '2026-03-01' AND time < '2026-04-01'";
  const questions: Record<string, (rows: string, teams: string) => string> = {
    "a month's SUM … GROUP BY": (rows) =>
      `SELECT service, SUM(duration) AS s FROM ${rows} WHERE ${march} GROUP BY service ORDER BY 1`,
    "a month's join": (rows, teams) =>
      `SELECT team, SUM(duration) AS s FROM ${rows} JOIN ${teams} USING (service) WHERE ${march} GROUP BY team ORDER BY 1`,
  };
  for (const [name, question] of Object.entries(questions)) {
    const [view, plain] = [question("d", "teams"), question("plain", "plain_teams")];
    assert.deepEqual(await rowsOf(connection, view), await rowsOf(connection, plain));
    const time = (statement: string): Promise<number> => medianSeconds([1, 2, 3], () => rowsOf(connection, statement));
    compare(`mysql, ${name} in the view, against one table`, await time(view), await time(plain), { slower: 2 });
  }
  await connection.query("DROP TABLE plain");
}

async function underLoad(store: StoreName, web: Web, later: Sample, rows: number): Promise<void> {
  const times: number[] = [];
  let importing = true;
  const input = { dataset: "d", file: "later.csv", wait: true };
  const imported = web
    .api("POST /datasets/:dataset/imports", input, { body: await openAsBlob(later.file) })
    .finally(() => (importing = false));
  async function read(first: number): Promise<void> {
    for (let page = first; importing; page++) {
      times.push(await seconds(() => web.get("GET /datasets/:dataset/rows", { dataset: "d", page })));
      await sleep(200);
    }
  }
  await Promise.all([imported, ...spreadPages(rows, READERS).map(read)]);
  const [usual, slow] = [median(times), percentile(times, 0.99)].map((time) => Math.round(time * 1000));
  report(
    `${store}, ${READERS} readers at 5 pages a second during an import`,
    `median ${usual} ms, 99% within ${slow} ms`,
  );
}

export async function pages(rig: Rig): Promise<void> {
  heading("6 shards of 1M rows, over HTTP, against count and walk on MySQL");
  const rows = rig.scaled(6e6);
  const sample = writeLogs(rig.file("logs.csv"), { rows });
  const later = writeLogs(rig.file("later.csv"), { rows: rig.scaled(2e6), startMs: START_MS + HALF_YEAR_MS });
  let peer: Record<"any" | "filtered" | "further", Baseline>;
  await onEachStore(rig, async (store, installation) => {
    const imported = await command(installation, "import", sample.file, "--into", "d");
    if (store === "mysql") {
      const connection = await createConnection(installation.env.DATABASE_URL);
      peer = {
        any: await baseline(connection, spreadPages(rows, 41), [undefined]),
        filtered: await baseline(connection, [1], Object.keys(filters)),
        further: await baseline(connection, spreadPages(rows / 11, 9), ["level:ERROR"]),
      };
      const union = shards.map((table) => `SELECT * FROM ${table}`).join(" UNION ALL ");
      const middlePage = `${union} ORDER BY time DESC LIMIT ${SIZE} OFFSET ${rows / 2}`;
      report("the peer UNION ALL, the middle page", await seconds(() => rowsOf(connection, middlePage)));
      if (rig.localInfile) await sqlView(connection, installation, sample);
      await connection.end();
    }
    const exporter = installation.launch(["export", "d", "--output", rig.file("export.csv")]);
    const exportSeconds = await seconds(async () => assert.equal((await exporter.ended).status, 0));
    compare(`${store}, export of all rows, against their import`, exportSeconds, imported.time, { faster: 1 });

    const web = await serve(installation);
    report(`${store}, server start`, web.startSeconds);
    await untilCached(web, "d", rows);
    // Other pages and filters, so that the server's code is warm and none of the timed ones has been seen.
    for (let page = 1; page <= 50; page++) await web.get("GET /datasets/:dataset/rows", { dataset: "d", page });
    for (const where of ["service:orders", "status:304"])
      await web.get("GET /datasets/:dataset/rows", { dataset: "d", where });
    await compareWith(web, `${store}, any page with its total`, peer.any, 100);
    await compareWith(web, `${store}, a new filter's first page and total`, peer.filtered, store === "mysql" ? 15 : 20);
    await compareWith(web, `${store}, further pages of a filter`, peer.further, 50);
    const facet = { dataset: "d", column: "service" };
    report(`${store}, a facet`, await seconds(() => web.get("GET /datasets/:dataset/facet", facet)));
    const summary = { dataset: "d", by: ["time:day"], measure: ["sum:duration"] };
    report(`${store}, a sum by day`, await seconds(() => web.get("GET /datasets/:dataset/summary", summary)));
    await underLoad(store, web, later, rows);
  });
  discard(sample, later);
}
