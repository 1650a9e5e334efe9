import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { type Connection, createConnection, type RowDataPacket } from "mysql2/promise";
import { runSql } from "@/test/support/servers";
import { untilCached } from "./cache";
import { compare, heading, median, medianSeconds, percentile, report, seconds } from "./measure";
import { inFresh, type Rig } from "./rig";
import { serve, spreadPages, type Web } from "./web";

const SIZE = 50;
const INSERT_EVERY_MS = 50;
const STEADY_SECONDS = 60;
const MONTH_SECONDS = 28 * 86_400;
const filters = { "level:ERROR": "level = 'ERROR'", "status:201": "status = 201", "took:>900": "took > 900" };

const rowsOf = async (connection: Connection, statement: string): Promise<RowDataPacket[]> =>
  (await connection.query<RowDataPacket[]>(statement))[0];

/** Monthly tables up to June 2026, newest first. */
async function createTables(connection: Connection, prefix: string, months: number, rows: number): Promise<string[]> {
  const tables: string[] = [];
  for (let back = 0; back < months; back++) {
    const month = new Date(Date.UTC(2026, 5 - back)).toISOString().slice(0, 7);
    const table = `${prefix}_${month.replace("-", "_")}`;
    await connection.query(`CREATE TABLE ${table} (id BIGINT AUTO_INCREMENT PRIMARY KEY, time DATETIME, level VARCHAR(9),
      status INT, took INT, message VARCHAR(200), KEY (time))`);
    await connection.query(`INSERT INTO ${table} (time, level, status, took, message)
      SELECT '${month}-01' + INTERVAL (n * ${MONTH_SECONDS} DIV ${rows}) SECOND, ELT(1 + n % 4, 'INFO', 'INFO', 'WARN', 'ERROR'),
        200 + n % 7, n * 7919 % 1000, CONCAT('request ', n, ' of ', MD5(n)) FROM numbers WHERE n < ${rows}`);
    tables.push(table);
  }
  return tables;
}

/** A COUNT for each table, then LIMIT and OFFSET in those that hold the page, oldest first so that inserts shift nothing. */
async function countAndWalk(connection: Connection, tables: string[], page: number, where = "TRUE"): Promise<string> {
  let [total, ids] = [0, [] as unknown[]];
  for (const table of tables.toReversed()) {
    const count = Number((await rowsOf(connection, `SELECT COUNT(*) AS n FROM ${table} WHERE ${where}`))[0]!.n);
    const offset = Math.max((page - 1) * SIZE - total, 0);
    total += count;
    if (offset >= count || ids.length === SIZE) continue;
    const cut = `LIMIT ${SIZE - ids.length} OFFSET ${offset}`;
    const rows = await rowsOf(connection, `SELECT * FROM ${table} WHERE ${where} ORDER BY time, id ${cut}`);
    ids = [...ids, ...rows.map((row) => row.id)];
  }
  return String(ids);
}

async function pageOf(web: Web, dataset: string, page: number, where?: string): Promise<string> {
  const { rows } = await web.get("GET /datasets/:dataset/rows", { dataset, page, where, order: "asc" });
  return String(rows.map((row) => row.id));
}

/** Inserts 20 rows a second while `work` runs. */
async function whileWriting(url: string, table: string, work: () => Promise<void>): Promise<void> {
  const writer = await createConnection(url);
  const done = new AbortController();
  async function write(): Promise<void> {
    while (!done.signal.aborted) {
      const insert = writer.query(`INSERT INTO ${table} (time, level) VALUES ('2026-06-30 12:00:00', 'INFO')`);
      await Promise.all([insert, sleep(INSERT_EVERY_MS)]);
    }
  }
  await Promise.all([write(), work().finally(() => done.abort())]).finally(() => writer.destroy());
}

export async function attachedTables(rig: Rig): Promise<void> {
  const rows = rig.scaled(1_000_000);
  const url = `${rig.servers.mysqlUrl}/app`;
  await runSql(rig.servers.mysqlUrl, "CREATE DATABASE app CHARACTER SET utf8mb4");
  const peer = await createConnection(url);
  await peer.query("CREATE TABLE numbers (n BIGINT PRIMARY KEY) SELECT 0 AS n");
  for (let have = 1; have < rows; have *= 2) await peer.query(`INSERT INTO numbers SELECT n + ${have} FROM numbers`);
  const six = await createTables(peer, "log", 6, rows);
  await createTables(peer, "many", 60, Math.ceil(rows / 20));

  await inFresh(rig, "embedded", async (installation) => {
    const web = await serve(installation);
    async function attach(name: string, prefix: string): Promise<void> {
      await web.api("POST /datasets", { definition: { name, table: { url, name: `${prefix}_{yyyy}_{MM}` } } });
    }
    heading(`Six attached tables of ${rows} rows, while 20 rows a second arrive`);
    await whileWriting(url, six[0]!, async () => {
      const [ours, theirs]: [number[], number[]] = [[], []];
      for (const dataset of ["a", "b", "c"]) {
        theirs.push(await seconds(() => countAndWalk(peer, six, 1)));
        await attach(dataset, "log");
        ours.push(await seconds(() => pageOf(web, dataset, 1)));
      }
      compare("the very first page", median(ours), median(theirs), { slower: 2 });

      const answers = new Map<number, string>();
      const peerTime = await medianSeconds(spreadPages(6 * rows, 5), async (page) => {
        answers.set(page, await countAndWalk(peer, six, page));
      });
      for (const [page, answer] of answers) assert.equal(await pageOf(web, "c", page), answer);
      const times: number[] = [];
      for (const page of spreadPages(6 * rows, 500)) times.push(await seconds(() => pageOf(web, "c", page)));
      compare("any page", median(times), peerTime, { faster: 100 });
      report("any page, 99th percentile", percentile(times, 0.99));

      report("the first filter", await seconds(() => pageOf(web, "c", 2, "level:WARN")));
      report("until the quiet tables are cached", await seconds(() => untilCached(web, "c", 5 * rows)));
      [ours.length, theirs.length] = [0, 0];
      for (const [where, condition] of Object.entries(filters)) {
        let answer = "";
        theirs.push(await seconds(async () => (answer = await countAndWalk(peer, six, 2, condition))));
        ours.push(await seconds(async () => assert.equal(await pageOf(web, "c", 2, where), answer)));
      }
      compare("a new filter", median(ours), median(theirs), { faster: 4 });
      const facet = { dataset: "c", column: "level" };
      report("top values", await seconds(() => web.get("GET /datasets/:dataset/facet", facet)));
      const filtered = spreadPages(rows, 50);
      report("any page of that filter", await medianSeconds(filtered, (page) => pageOf(web, "c", page, "level:ERROR")));

      // Each recount sends a table's filters to MySQL until its checksum is confirmed.
      const steady: number[] = [];
      for (let second = 0; second < STEADY_SECONDS; second++) {
        steady.push(await seconds(() => pageOf(web, "c", 2, `took:>${800 + second}`)));
        await sleep(1000);
      }
      compare("a new filter each second, through two rounds of recounts", median(steady), median(theirs), {
        faster: 4,
      });
      report("the slowest tenth of those, from", percentile(steady, 0.9));
    });

    heading(`Sixty attached tables of ${Math.ceil(rows / 20)} rows`);
    await attach("many", "many");
    const outline = () => web.get("GET /datasets/:dataset/outline", { dataset: "many" });
    const opened = await seconds(async () => {
      await web.get("GET /datasets/:dataset/rows", { dataset: "many", from: (await outline()).opening!.from });
    });
    report("the first page of the newest six months", opened);
    const rest = await seconds(async () => {
      while ((await outline()).attached!.counting) await sleep(100);
    });
    report("until all are counted", opened + rest);
  });
  await peer.query("DROP DATABASE app");
  peer.destroy();
}
