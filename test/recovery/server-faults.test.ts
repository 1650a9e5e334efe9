import mysql from "mysql2/promise";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { eventually } from "../support/programs";
import { runRedis, runSql, startMysql, startRedis } from "../support/servers";
import { servers as sharedServers } from "../support/stores";
import { expectLoadedOnce, file, ROWS, slowCluster } from "./slow-import";

describe.skipIf(!sharedServers)("an import on MySQL and Redis", () => {
  let database, redis, servers;
  beforeAll(async () => {
    [database, redis] = await Promise.all([startMysql([]), startRedis()]);
    servers = { mysqlUrl: database.url, redisUrl: redis.url };
  });
  afterAll(() => Promise.all([database.remove(), redis.remove()]));

  const restart = (server) => server.kill().then(server.start);
  async function dropConnections() {
    const open = await runSql(database.url, "SELECT id FROM information_schema.processlist WHERE db IS NOT NULL");
    expect(open).not.toEqual([]);
    for (const { id, ID } of open) await runSql(database.url, `KILL ${id ?? ID}`).catch(() => {});
  }

  it.each([
    ["the database restarts", () => restart(database)],
    ["connections drop", dropConnections],
    ["Redis restarts", () => restart(redis)],
    ["Redis is emptied", () => runRedis(redis.url, "FLUSHALL")],
  ])("goes on after %s", async (_, fault) => {
    const cluster = await slowCluster(servers);
    const workers = [cluster.startWorker(), cluster.startWorker()];
    const id = await cluster.queue("d", file);
    await cluster.underWay(id);
    await fault();
    await expectLoadedOnce(cluster, id);
    expect(workers.map((worker) => worker.exitCode)).toEqual([null, null]);
  });

  it("loads a chunk again after losing a deadlock", async () => {
    const cluster = await slowCluster(servers);
    const id = await cluster.queue("d", file);
    const rival = await mysql.createConnection(cluster.installation.env.DATABASE_URL);
    await rival.query("BEGIN");
    // InnoDB rolls back the transaction that has done less, so the rival does much, and holds one chunk's receipt.
    await rival.query("INSERT INTO millrace_receipts VALUES ?", [
      [[id, 50, ""], ...Array.from({ length: 5000 }, (_, i) => [0, i, ""])],
    ]);
    cluster.startWorker();
    const waiting =
      "SELECT 1 FROM information_schema.processlist WHERE info LIKE 'insert into `millrace_receipts`%, 50, %'";
    await eventually("the chunk to wait", async () => (await runSql(database.url, waiting)).length);
    await rival.query("UPDATE millrace_fences SET fence = fence");
    await rival.query("ROLLBACK");
    const [[{ Status }]] = await rival.query("SHOW ENGINE INNODB STATUS");
    rival.destroy();

    expect(Status).toContain("LATEST DETECTED DEADLOCK");
    await expectLoadedOnce(cluster, id);
  });

  it("is taken over from a frozen worker, which writes nothing when it wakes", async () => {
    const cluster = await slowCluster(servers);
    const frozen = cluster.startWorker();
    const id = await cluster.queue("d", file);
    await cluster.underWay(id);
    frozen.kill("SIGSTOP");
    cluster.startWorker();
    await expectLoadedOnce(cluster, id);
    const done = await cluster.show(id);

    frozen.kill("SIGCONT");
    const url = cluster.installation.env.DATABASE_URL;
    await eventually(
      "it to wake",
      async () =>
        (await runSql(url, "SELECT 1 FROM millrace_workers WHERE seenAt > ?", [done.finishedAt.slice(0, -1)]))
          .length === 2,
    );
    frozen.kill("SIGTERM");
    expect((await frozen.ended).status).toBe(0);
    expect(await cluster.show(id)).toMatchObject({ state: "done", worker: done.worker, finishedAt: done.finishedAt });
    expect(await runSql(url, "SELECT COUNT(*) AS n FROM d UNION ALL SELECT COUNT(*) FROM millrace_receipts")).toEqual([
      { n: ROWS },
      { n: 0 },
    ]);
  });
});
