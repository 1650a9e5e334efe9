import { expect, it } from "vitest";
import { describeStores } from "../../support/stores";
import { drive } from "../lookups/drive";
import { interruptWrites } from "./interrupt-writes";

describeStores("changing the time column", (m) => {
  const { apply, load, column: oldestFirst, undo } = drive(m);
  const column = (dataset: string, name: string) => oldestFirst(dataset, name, { order: undefined });
  const show = (dataset: string) => m.api("GET /datasets/:dataset", { dataset });
  const HEADER = "made,paid,id,v\n";
  const FILE = `${HEADER}2026-01-01 10:00:00,2026-04-03,1,a\n2026-02-01 10:00:00,2026-02-02,2,b\n2026-03-01 10:00:00,2026-03-05,3,c\n`;
  const inView = async (d) => (await m.query(`SELECT v FROM ${d} ORDER BY v`)).map(({ v }) => v).join("");

  it("asks first, then orders the rows anew, with or without a time", async () => {
    const d = m.newName();
    const first = await load(d, FILE);
    await expect(apply({ name: d, time: "paid" })).rejects.toThrow(/All 3 rows are rewritten.*Confirm/);
    await apply({ name: d, time: "paid" }, true);
    expect(await column(d, "v")).toEqual(["a", "c", "b"]);
    await apply({ name: d, time: null }, true);
    expect(await column(d, "v")).toEqual(["a", "b", "c"]);
    await load(d, `${HEADER}2025-01-01 10:00:00,2026-04-03,4,d\n`);
    await apply({ name: d, time: "made" }, true);
    expect(await column(d, "v")).toEqual(["c", "b", "a", "d"]);
    expect((await m.load(d, FILE.replaceAll("\n", "\r\n"))).error.remedies[0].name).toBe("replaces");
    await undo(first.id);
    expect([await column(d, "v"), await inView(d)]).toEqual([["d"], "d"]);
  });

  it("refuses a column in which a row has no time, and changes nothing", async () => {
    const d = m.newName();
    await load(d, `${FILE}2026-03-01 10:00:00,,4,d\n`);
    const before = await show(d);
    await expect(apply({ name: d, time: "paid" }, true)).rejects.toThrow(/no time in 1 of the rows/);
    await expect(apply({ name: d, time: "v" }, true)).rejects.toThrow(/no time in 4 of the rows; one has "/);
    await expect(apply({ name: d, time: "nothing" }, true)).rejects.toThrow(/nothing/);
    expect([await show(d), await inView(d)]).toEqual([before, "abcd"]);
  });

  it("reads numbers as times, and later files too", async () => {
    const d = m.newName();
    await apply({ name: d, time: null });
    await load(d, "day,ts\n20260402,1774000000123\n20260301,1774000900456\n");
    await apply({ name: d, time: "day" }, true);
    expect(await column(d, "day")).toEqual(["2026-04-02", "2026-03-01"]);
    await apply({ name: d, time: "at", columns: [{ name: "at", was: "ts" }] }, true);
    await load(d, "day,ts\n20260303,1774000000000\n");
    expect(await column(d, "at")).toEqual([
      "2026-03-20T10:01:40.456Z",
      "2026-03-20T09:46:40.123Z",
      "2026-03-20T09:46:40Z",
    ]);
  });

  it.each([[["id"]], [["id", "made"]], [["id", "paid"]]])("keeps the key %j, replaced rows and swaps", async (key) => {
    const d = m.newName();
    const again = (v) => `${HEADER}2026-01-01 10:00:00,2026-04-03,1,${v}\n`;
    await apply({ name: d, key });
    await load(d, FILE);
    const second = await load(d, again("x"));
    const third = await m.load(d, again("y"), { replaces: second.id });
    await apply({ name: d, time: "paid" }, true);
    expect([await column(d, "v"), await inView(d)]).toEqual([["y", "c", "b"], "bcy"]);
    await undo(third.id);
    expect(await column(d, "v")).toEqual(["x", "c", "b"]);
    await undo(second.id);
    expect((await load(d, again("z"))).counts).toMatchObject({ inserted: 0, updated: 1 });
    expect([await column(d, "v"), await inView(d)]).toEqual([["z", "c", "b"], "bcz"]);
  });

  it("finishes after a crash before any of its writes", async () => {
    const d = m.newName();
    await apply({ name: d, key: ["id"] });
    await load(d, `${HEADER}2026-01-01 10:00:00,2026-03-03,1,a\n2026-02-01 10:00:00,2026-02-02,2,b\n`);
    const last = await load(d, `${HEADER}2026-01-01 11:00:00,2026-03-04,1,x\n`);
    const crash = interruptWrites([]);
    for (let at = 1; at === 1 || crash.writes() >= at - 1; at++) {
      crash.restart(at);
      await apply({ name: d, time: at % 2 ? "paid" : "made" }, true);
      expect([await column(d, "v"), await inView(d)]).toEqual([at % 2 ? ["x", "b"] : ["b", "x"], "bx"]);
    }
    crash.restart(0);
    await undo(last.id);
    expect(await inView(d)).toBe("ab");
    const left = await m.query(
      "SELECT table_name FROM information_schema.tables WHERE table_name LIKE 'millrace_scratch%'",
    );
    expect(left).toEqual([]);
  });
});
