import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { effectsOf } from "@/lib/store/dialects/mysql/after-import/effects";
import { createInstallation } from "../../support/installation";
import { runSql } from "../../support/servers";
import { openMillrace, servers } from "../../support/stores";
import { addSource } from "../sources/polling";
import { Drop } from "../sources/servers";

it.each([
  ["insert low_priority ignore `a``b` (n) select replace(x, 'insert into c', '') from r for update", ["a`b"]],
  ["REPLACE /* INTO r */ INTO shop . 订单 SELECT * FROM r", ["订单"]],
  ["INSERT INTO a SELECT * FROM r ON DUPLICATE KEY UPDATE n = 1", ["a"]],
  ["UPDATE r JOIN a AS x USING (id) SET x.n = IF(r.n, 1, r.m) WHERE r.n", ["a"]],
  ["WITH w AS (SELECT 1) UPDATE a, (SELECT * FROM r, s) q SET n = 1", ["a"]],
  ["DELETE FROM a WHERE id IN (SELECT id FROM r)", ["a"]],
  ["DELETE x.*, b FROM r JOIN a x USING (id) JOIN b", ["a", "b"]],
  ["DELETE FROM x USING r, a x", ["a"]],
  ["BEGIN IF NEW.n THEN UPDATE a SET n = 1; END IF; /*!50000 DELETE FROM b */; END", ["a", "b"]],
])("finds the tables that %s changes", (text, tables) => {
  expect(effectsOf(text).writes.map(({ table }) => table.name)).toEqual(tables);
});

describe.skipIf(!servers)("checking afterImport", () => {
  let m;
  const sql = (statement: string) => runSql(m.installation.env.DATABASE_URL, statement);
  const count = async (table: string) => (await sql(`SELECT * FROM ${table}`)).length;
  const save = (text: string, dataset = "d", app = m) =>
    app.api("PUT /datasets/:dataset/after-import", { dataset, sql: text });
  const copyInto = (table: string, from = "d") =>
    `INSERT INTO ${table} (n) SELECT n FROM ${from} WHERE _import = :import`;
  const refusal = (words: string) => ({ code: "AFTER_IMPORT_INVALID", message: expect.stringContaining(words) });
  const createTable = (name: string, engine = "InnoDB") =>
    sql(`CREATE TABLE ${name} (id INT AUTO_INCREMENT PRIMARY KEY, n INT) ENGINE=${engine}`);

  beforeAll(async () => {
    m = await openMillrace(await createInstallation(servers));
    await m.load("d", "n\n1\n");
    for (const table of ["safe", "watched", "watched_on_delete"]) await createTable(table);
    await createTable("old", "MyISAM");
    await sql("CREATE VIEW old_view AS SELECT n FROM old");
    await sql("CREATE PROCEDURE note() INSERT INTO old_view VALUES (1)");
    await sql("CREATE TRIGGER noting AFTER INSERT ON watched FOR EACH ROW CALL note()");
    await sql("CREATE TRIGGER noting_deletes AFTER DELETE ON watched_on_delete FOR EACH ROW CALL note()");
    await sql("CREATE PROCEDURE stage() CREATE TEMPORARY TABLE staged (n INT PRIMARY KEY)");
  });
  afterAll(() => m.services.close().then(m.installation.remove));

  it.each([
    ["INSERT INTO safe SELEC :import", "syntax"],
    [copyInto("nowhere"), "nowhere"],
    [`${copyInto("safe")} AND absent = 1`, "absent"],
    ["DO :import; UPDATE safe SET absent = 1", "statement 2"],
    ["INSERT INTO safe SELECT n FROM d WHERE _import = :import", "count"],
    ["INSERT INTO safe (absent) SELECT n FROM d WHERE _import = :import", "absent"],
    ["CALL absent(:import)", "absent"],
    [`CALL stage(); ${copyInto("nowhere")}`, "nowhere"],
    [copyInto("old"), "changes old, and a MyISAM table"],
    [copyInto("old_view"), "old (through old_view)"],
    [copyInto("watched"), "old (through noting → note → old_view)"],
    ["UPDATE safe JOIN old o USING (id) SET o.n = :import", "MyISAM"],
  ])("refuses to save %s", async (text, words) => {
    await expect(save(text)).rejects.toMatchObject(refusal(words));
  });

  it.each([
    copyInto("safe"),
    copyInto("watched_on_delete"),
    `${copyInto("safe")} ORDER BY _row ON DUPLICATE KEY UPDATE n = VALUES(n)`,
    "UPDATE safe s JOIN old o USING (id) SET s.n = o.n + :import",
    "INSERT INTO safe (n) SELECT a.n FROM d a JOIN d b USING (n) WHERE a._import = :import",
    `CALL stage(); ${copyInto("staged")}`,
  ])("saves %s, and runs nothing", async (text) => {
    await save(text);
    expect([await count("safe"), await count("watched_on_delete"), await count("d")]).toEqual([0, 0, 1]);
  });

  it("checks names with the first import, whose file a source keeps until the SQL is fixed", async () => {
    await m.api("POST /datasets", { definition: { name: "fresh" } });
    await expect(save("DELETE safe WHERE :import", "fresh")).rejects.toMatchObject(refusal("syntax"));
    await save(`${copyInto("safe", "fresh")} AND absent = 1`, "fresh");
    const drop = new Drop();
    drop.put("a.csv", "n\n1\n");
    const source = await addSource(m, drop, { dataset: "fresh" });
    expect((await source.poll()).error).toMatchObject(refusal("absent"));
    expect(drop.names("Unhandled")).toEqual(["a.csv"]);

    await save(copyInto("safe", "fresh"), "fresh");
    await source.poll();
    expect([await count("safe"), drop.names("Handled")]).toEqual([1, ["a.csv"]]);
  });

  it("refuses to rename a column that the SQL uses", async () => {
    await save(copyInto("safe"));
    const definition = { name: "d", columns: [{ name: "m", was: "n" }], afterImport: copyInto("safe") };
    await expect(m.api("POST /datasets", { definition })).rejects.toMatchObject(refusal("Unknown column 'n'"));
  });

  it("runs nothing once a table can no longer roll back, and goes on when it can", async () => {
    await createTable("turned");
    await m.load("e", "n\n1\n");
    await save(copyInto("turned", "e"), "e");
    await sql("ALTER TABLE turned ENGINE=MyISAM");
    expect((await m.load("e", "n\n2\n")).warnings[0].message).toContain("MyISAM");
    expect(await count("turned")).toBe(0);
    await sql("ALTER TABLE turned ENGINE=InnoDB");
    await m.load("e", "n\n3\n");
    expect(await count("turned")).toBe(2);
  });

  /** A Millrace whose account has its own database, and next to nothing in the `other` one. */
  async function openLimited() {
    const installation = await createInstallation({ mysqlUrl: servers.mysqlUrl });
    const url = new URL(installation.env.DATABASE_URL);
    const [own, other] = [url.pathname.slice(1), new URL(m.installation.env.DATABASE_URL).pathname.slice(1)];
    const user = `u${own.slice(-12)}`;
    await sql(`CREATE USER '${user}'@'127.0.0.1'`);
    for (const grant of [`ALL ON ${own}.*`, `SELECT ON ${other}.safe`, `EXECUTE ON PROCEDURE ${other}.note`])
      await sql(`GRANT ${grant} TO '${user}'@'127.0.0.1'`);
    url.username = user;
    installation.env.DATABASE_URL = url.href;
    const limited = await openMillrace(installation);
    onTestFinished(async () => {
      await limited.services.close().then(installation.remove);
      await sql(`DROP USER '${user}'@'127.0.0.1'`);
    });
    await limited.load("d", "n\n1\n");
    return { limited, own, other };
  }

  it("lets an ordinary account use temporary tables, and still lets nothing commit half", async () => {
    const { limited, own } = await openLimited();
    await createTable(`${own}.kept`);
    await runSql(limited.installation.env.DATABASE_URL, "CREATE PROCEDURE commits() COMMIT");
    const text = `CREATE TEMPORARY TABLE t (n INT PRIMARY KEY); ${copyInto("t")}; INSERT INTO kept (n) SELECT n FROM t`;
    await save(text, "d", limited);
    expect((await limited.load("d", "n\n2\n")).warnings).toEqual([]);
    for (const [n, last] of ["INSERT INTO t SELECT n FROM kept", "CALL commits()"].entries()) {
      await save(`${text}; ${last}`, "d", limited);
      expect((await limited.load("d", `n\n${n + 3}\n`)).warnings[0].message).toContain("Fix the cause");
    }
    expect(await count(`${own}.kept`)).toBe(1);
  });

  it("names a missing grant, and never repeats by itself a run that a hidden procedure left half done", async () => {
    const { limited, other } = await openLimited();
    await expect(save(copyInto(`${other}.safe`), "d", limited)).rejects.toMatchObject(refusal("INSERT command denied"));

    await save(`CALL ${other}.note(); DO :import; SIGNAL SQLSTATE '45000'`, "d", limited);
    expect((await limited.load("d", "n\n2\n")).warnings[0].message).toContain("part of the run was kept");
    await limited.load("d", "n\n3\n");
    expect(await count("old")).toBe(1);

    await save("DO :import", "d", limited);
    const { id } = await limited.api("POST /datasets/:dataset/after-import/retry", { dataset: "d" });
    expect((await limited.api("GET /jobs/:id", { id, waitMs: 30_000 })).state).toBe("done");
  });
});
