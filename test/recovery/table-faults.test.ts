import { describe, expect, it } from "vitest";
import { WRITER } from "../features/imports/tables/writable";
import { createApplication } from "../support/application";
import { counts } from "../support/csv";
import { eventually } from "../support/programs";
import { runSql } from "../support/servers";
import { servers } from "../support/stores";
import { file, ROWS, slowCluster } from "./slow-import";

describe.skipIf(!servers)("an import into an attached table", () => {
  it("is taken over from a frozen worker, which writes nothing when it wakes", async () => {
    const app = await createApplication(servers.mysqlUrl);
    // With no unique key, nothing in the table would stop a row from arriving twice. The gate holds an import halfway.
    await app.sql(`CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, at DATETIME, n INT);
      CREATE TABLE gate (n INT PRIMARY KEY);
      CREATE TRIGGER halfway AFTER INSERT ON t FOR EACH ROW IF NEW.n = ${ROWS / 2} THEN DELETE FROM gate; END IF;
      GRANT ${WRITER} ON ${app.name}.* TO ${app.name}@'127.0.0.1'`);
    const stored = async () => (await app.sql("SELECT COUNT(*) AS n, COUNT(DISTINCT n) AS different FROM t"))[0];
    const cluster = await slowCluster(servers);
    await cluster.api("POST /datasets", {
      definition: { name: "d", table: { url: app.url, name: "t", writable: true } },
    });
    const peek = await app.open();
    await peek("SET SESSION TRANSACTION ISOLATION LEVEL READ UNCOMMITTED");
    await app.sql("BEGIN; INSERT INTO gate VALUES (1)");
    const frozen = cluster.startWorker();
    const id = await cluster.queue("d", file);
    await eventually("half of the rows", async () => (await peek(`SELECT 1 FROM t WHERE n = ${ROWS / 2}`)).length);
    frozen.kill("SIGSTOP");
    await app.sql("COMMIT");
    expect(await stored()).toEqual({ n: "0", different: "0" });

    const second = cluster.startWorker();
    const done = await cluster.ended(id);
    expect(done).toMatchObject({ state: "done", counts: counts({ read: ROWS, inserted: ROWS }) });
    expect(done.worker).toMatch(new RegExp(`:${second.pid}$`));

    frozen.kill("SIGCONT");
    const [url, since] = [cluster.installation.env.DATABASE_URL, done.finishedAt.slice(0, -1)];
    const seen = () => runSql(url, "SELECT 1 FROM millrace_workers WHERE seenAt > ?", [since]);
    await eventually("it to wake", async () => (await seen()).length === 2);
    frozen.kill("SIGTERM");
    expect((await frozen.ended).status).toBe(0);
    expect(await cluster.show(id)).toMatchObject({ state: "done", worker: done.worker, finishedAt: done.finishedAt });
    expect(await stored()).toEqual({ n: String(ROWS), different: String(ROWS) });
  });
});
