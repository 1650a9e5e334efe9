import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { attachWritable } from "../features/imports/tables/writable";
import { createInstallation } from "../support/installation";
import { eventually } from "../support/programs";
import { runSql, startMysql } from "../support/servers";
import { openMillrace, servers } from "../support/stores";

describe.skipIf(!servers)("a MySQL server with unusual settings", () => {
  let server;
  beforeAll(async () => {
    server = await startMysql(["--max-allowed-packet=4M", "--local-infile=OFF", "--log-bin=log", "--server-id=1"]);
  });
  afterAll(() => server.remove());

  async function install() {
    const installation = await createInstallation({ mysqlUrl: server.url });
    onTestFinished(() => installation.remove());
    return installation;
  }
  async function open() {
    const m = await openMillrace(await install());
    onTestFinished(() => m.services.close());
    return m;
  }

  it("takes a record that fits max_allowed_packet, whatever comes before it", async () => {
    const m = await open();
    const loaded = await m.load("d", `n,text\n1,a\n2,${"x".repeat(900_000)}\n3,${"y".repeat(3_500_000)}\n4,b\n`);
    expect(loaded).toMatchObject({ state: "done", counts: { inserted: 4 } });
    expect(await m.query("SELECT 1 FROM d WHERE n = 3 AND text = REPEAT('y', 3500000)")).toHaveLength(1);
  });

  it("names max_allowed_packet for a record that does not fit it", async () => {
    const m = await open();
    const loaded = await m.load("d", `n,text\n1,a\n2,${"\\".repeat(3_500_000)}\n`);
    expect(loaded).toMatchObject({ state: "failed", error: { code: "PACKET_TOO_SMALL" } });
  });

  it("is refused in the doctor's words if it logs statements", async () => {
    const installation = await install();
    await runSql(server.url, "SET GLOBAL binlog_format = 'STATEMENT'");
    onTestFinished(async () => void (await runSql(server.url, "SET GLOBAL binlog_format = 'ROW'")));
    const { status, stderr } = await installation.run("dataset", "list");
    expect(status).toBe(1);
    expect(stderr).toMatch(/^millrace: .*binlog_format=ROW\.\n$/);
    expect((await installation.run("doctor")).stdout).toContain(stderr.slice("millrace: ".length).trim());
  });

  // Only MySQL has the cache.
  it.runIf(process.env.MYSQLD)("gives a shard's present size", async () => {
    // Persistent statistics are renewed in the background, one table in ten seconds. These are renewed at once.
    await runSql(server.url, "SET GLOBAL innodb_stats_persistent = OFF");
    const m = await open();
    const size = async () => (await m.api("GET /datasets/:dataset/shards", { dataset: "d" })).shards[0].bytes;
    await m.load("d", "n,text\n0,a\n");
    const before = await size();
    await m.load("d", `n,text\n${Array.from({ length: 5000 }, (_, n) => `${n + 1},${"x".repeat(200)}\n`).join("")}`);
    // ANALYZE would also renew the cache that is in question.
    await eventually("a larger size", async () => (await size()) > before, 30_000);
    expect(await size()).toBeGreaterThan(before);
  });

  it("gives an attached table every text as it is, with LOAD DATA and without", async () => {
    const m = await open();
    const signs = [
      "N",
      "NULL",
      "null",
      "X'41'",
      "0",
      "07",
      "-1",
      "1e3",
      "\\",
      '"',
      "'",
      ",",
      " ",
      "\n",
      "\r",
      "\t",
      "a",
      "汉",
    ];
    const texts = signs.flatMap((first) => ["", ...signs].map((second) => first + second));
    for (const url of [server.url, servers.mysqlUrl]) {
      const app = await attachWritable(m, "CREATE TABLE t (n INT, a VARCHAR(20), b TEXT) CHARSET utf8mb4", {
        server: url,
      });
      const done = await app.load(texts.map((text, n) => `${JSON.stringify({ n, a: text, b: text })}\n`).join(""));
      expect(done.counts).toMatchObject({ inserted: texts.length });
      expect(await app.sql("SELECT a, b FROM t ORDER BY n")).toEqual(texts.map((text) => ({ a: text, b: text })));
    }
  });
});
