import fc from "fast-check";
import { sql } from "kysely";
import { describe, expect, it } from "vitest";
import { valueLists } from "@/lib/store/dialects/mysql/insert-statements";
import { createInstallation } from "../support/installation";
import { openMillrace, servers } from "../support/stores";

describe.skipIf(!servers)("loading by INSERT", () => {
  it("stores any text exactly, over several statements", async () => {
    const m = await openMillrace(await createInstallation(servers));
    const unit = fc.constantFrom(..."\"'\\,\n\r\0N()?;%中🙂 \x1a", "NULL");
    const texts = fc.sample(fc.option(fc.string({ unit, maxLength: 12 })), { seed: 7, numRuns: 500 });
    texts.splice(250, 0, "x".repeat(1_100_000));
    const bytes = Buffer.from(
      texts.map((text, n) => `${n},${text === null ? "NULL" : `"${text.replaceAll('"', '""')}"`}\n`).join(""),
    );
    const lists = [...valueLists(bytes)];
    try {
      await m.services.store.write(undefined, async (session) => {
        await session.run(sql`CREATE TABLE t (n INT, v MEDIUMTEXT) CHARACTER SET utf8mb4`);
        for (const values of lists) await session.connection.run(`INSERT INTO t VALUES ${values}`);
      });
      expect(lists.length).toBeGreaterThan(1);
      expect((await m.query("SELECT v FROM t ORDER BY n")).map((row) => row.v)).toEqual(texts);
    } finally {
      await m.services.close();
      await m.installation.remove();
    }
  });
});

it("leaves only short whole numbers, NULL and bytes unquoted, and cuts lists between rows", () => {
  const bytes = Buffer.from(`7,-7,1.50,00010101000000,NULL,X'4F',"7"\n8,""\n9,"a""b"\n`);
  const rows = [`(7,"-7","1.50","00010101000000",NULL,X'4F',"7")`, '(8,"")', '(9,"a""b")'];
  expect([...valueLists(bytes)]).toEqual([rows.join()]);
  expect([...valueLists(bytes, 20)]).toEqual([rows[0], rows.slice(1).join()]);
});
