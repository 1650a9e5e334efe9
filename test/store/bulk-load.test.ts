import { expect, it } from "vitest";
import { describeStores } from "../support/stores";

describeStores("a bulk load of megabytes", (m) => {
  const ROWS = 300_000;
  const lines = Array.from({ length: ROWS }, (_, n) => `${n},${n}\n`).join("");
  const load = (table: string, text: string, rows: number) =>
    m.services.store.write(undefined, (session) =>
      session.transaction(() =>
        session.connection.load({ table, columns: ["a", "b"], rows, bytes: Buffer.from(text) }),
      ),
    );

  it("stores all of its rows or, for one bad line at the end, none", async () => {
    await m.query("CREATE TABLE bulk (a INTEGER, b INTEGER)");
    await expect(load("bulk", `${lines}1,oops\n`, ROWS + 1)).rejects.toThrow(/oops/);
    await expect(load("bulk", lines, ROWS + 1)).rejects.toMatchObject({ code: "LOAD_ALTERED" });
    await Promise.all([load("bulk", lines, ROWS), load("bulk", lines, ROWS), load("bulk", lines, ROWS)]);
    expect(await m.query("SELECT COUNT(*) AS n FROM bulk")).toEqual([{ n: String(3 * ROWS) }]);
  });
});
