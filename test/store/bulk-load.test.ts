import { expect, it } from "vitest";
import { describeStores } from "../support/stores";

describeStores("a bulk load of megabytes", (m) => {
  const ROWS = 300_000;
  const lines = Array.from({ length: ROWS }, (_, n) => `${n},${n}\n`).join("");
  const load = (table: string, text: string, rows: number, longestLine?: number) =>
    m.services.store.write(undefined, (session) =>
      session.transaction(() =>
        session.connection.load({ table, columns: ["a", "b"], rows, bytes: Buffer.from(text), longestLine }),
      ),
    );

  it("stores all of its rows or, for one bad line at the end, none", async () => {
    await m.query("CREATE TABLE bulk (a INTEGER, b INTEGER)");
    await expect(load("bulk", `${lines}1,oops\n`, ROWS + 1)).rejects.toThrow(/oops/);
    await expect(load("bulk", lines, ROWS + 1)).rejects.toMatchObject({ code: "LOAD_ALTERED" });
    await Promise.all([load("bulk", lines, ROWS), load("bulk", lines, ROWS), load("bulk", lines, ROWS)]);
    expect(await m.query("SELECT COUNT(*) AS n FROM bulk")).toEqual([{ n: String(3 * ROWS) }]);
  });

  it("keeps a line whole at whichever of its bytes a buffer ends", async () => {
    // An odd length moves the end of each buffer to another byte of the line.
    const line = '7,"茶"",\r\n"""\n';
    expect(Buffer.byteLength(line)).toBe(15);
    await m.query("CREATE TABLE cut (a INTEGER, b TEXT)");
    await load("cut", line.repeat(2 * ROWS), 2 * ROWS, 15);
    expect(await m.query("SELECT DISTINCT a, HEX(b) AS b FROM cut")).toEqual([{ a: 7, b: "E88CB6222C0D0A22" }]);
  });

  it("takes a line that is longer than the usual buffer", async () => {
    await m.query(`CREATE TABLE long_line (a INTEGER, b ${m.services.store.dialect.types.longText})`);
    await load("long_line", `1,"x"\n2,"${"y".repeat(600_000)}"\n`, 2, 600_005);
    expect(await m.query("SELECT a FROM long_line WHERE LENGTH(b) = 600000")).toEqual([{ a: 2 }]);
  });
});
