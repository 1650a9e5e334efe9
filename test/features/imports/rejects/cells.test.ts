import { sql } from "kysely";
import { expect, it } from "vitest";
import { quoteCell } from "@/lib/core/values/output";
import { migrateStore, writeMeta } from "@/lib/store/schema/migrate";
import { describeStores } from "../../../support/stores";
import { drive, lines } from "../../lookups/drive";
import { attachWritable } from "../tables/writable";

describeStores("rejects as data", (m) => {
  const { apply, load, column, replay, undo, finish } = drive(m);
  const rules = [{ column: "n", rejectIf: { below: 0 }, reason: "negative" }];
  const open = async (id) => (await m.api("GET /imports/:id/rejects", { id, size: 500 })).rejects;
  const cells = async (id) => (await open(id)).map((reject) => reject.cells);
  const inView = async (d) =>
    (await m.query(`SELECT cells FROM ${d}_rejects ORDER BY _row`)).map((row) => JSON.parse(row.cells));
  const correct = async (id, row, cells) =>
    finish((await m.api("POST /imports/:id/rejects/correct", { id, row, cells })).id, "GET /imports/:id");
  const dismiss = async (id, ...rows) => (await m.api("POST /imports/:id/rejects/dismiss", { id, rows })).dismissed;

  let seed = 7;
  const next = (below) => (seed = (seed * 48_271) % 2_147_483_647) % below;
  const pieces = ['"', "\\", ",", "\n", "\t", "订", "😀", "'", "{", "a", " ", "NULL"];
  const text = () => `x${Array.from({ length: next(6) }, () => pieces[next(pieces.length)]).join("")}y`;
  const records = Array.from({ length: 200 }, () => ({ note: text(), n: String(next(9) - 4) }));

  it.each([
    ["CSV", `note,n\n${lines(200, (i) => `${quoteCell(records[i].note)},${records[i].n}`)}`, { escape: "doubled" }],
    ["JSON lines", lines(200, (i) => JSON.stringify(records[i])), {}],
    ["a JSON array", JSON.stringify(records), {}],
    ["indented JSON", JSON.stringify(records, null, 2), {}],
  ])("of %s have the same cells in the API and the view", async (_, file, read) => {
    const d = m.newName();
    await apply({ name: d, rules, read });
    const { id } = await load(d, file);
    const expected = records.filter(({ n }) => n < 0);
    expect([await cells(id), await inView(d)]).toEqual([expected, expected]);
  });

  it.each([
    [
      "a log",
      "2026-03-01 09:00:00 订单 1\n2026-03-01 09:00:01 退款 -1\n",
      { pattern: String.raw`(?<at>\S+ \S+) (?<note>\S+) (?<n>\S+)` },
      { at: "2026-03-01 09:00:01", note: "退款", n: "-1" },
    ],
    ["fixed widths", 'note  n  \nsale    1\na "b"  -1\n', { widths: [6, 3] }, { note: 'a "b"', n: "-1" }],
  ])("of %s have cells, which can be corrected", async (_, file, read, expected) => {
    const d = m.newName();
    await apply({ name: d, rules, read });
    const { id } = await load(d, file);
    expect([await cells(id), await inView(d)]).toEqual([[expected], [expected]]);
    await correct(id, (await open(id))[0].row, { n: "2" });
    expect([await column(d, "n"), (await column(d, "note"))[1]]).toEqual([["1", "2"], expected.note]);
  });

  it.each([true, false])(
    "of a lookup with expected: %s are counted so, unless the answer does not fit",
    async (expected) => {
      const [d, prices] = [m.newName(), m.newName()];
      await load(prices, "item,price\ntea,3\nrice,ask\n");
      const from = { type: "dataset", name: prices, key: "item" };
      await apply({
        name: d,
        columns: [{ name: "price", type: "integer" }],
        lookups: [{ match: "item", add: { price: "price" }, from, onMissing: "reject", expected }],
      });
      const { id, expectedRejects } = await load(d, "item,n\ntea,1\noil,2\n,3\nrice,4\n");
      expect([(await open(id)).map(({ row }) => row), expectedRejects ?? 0]).toEqual([[3, 4, 5], expected ? 2 : 0]);
    },
  );

  it("are named by column, with what fits into none, and a very long one only in the API", async () => {
    const d = m.newName();
    await apply({ name: d, rules, columns: [{ name: "n", from: "Count" }], read: { maxRejects: "100%" } });
    const long = "x".repeat(70_000);
    const { id } = await load(d, `note,Count\n${lines(9, () => "a,1")},-1\nb,2,more\n${long},-2\n`);
    const surplus = { note: "b", n: "2", _rest: "more" };
    expect(await cells(id)).toEqual([{ note: null, n: "-1" }, surplus, { note: long, n: "-2" }]);
    expect(await inView(d)).toEqual([{ n: "-1" }, surplus, null]);
  });

  it("that an earlier format stored have their cells in the API", async () => {
    const d = m.newName();
    await apply({ name: d, rules });
    const { id } = await load(d, "note,n\na,1\nb,-1\n");
    await m.services.store.write(undefined, async (session) => {
      await session.run(sql.raw(`CREATE OR REPLACE VIEW ${d}_rejects AS SELECT 1 AS _row`));
      await session.run(sql`ALTER TABLE millrace_rejects DROP COLUMN cells`);
      await writeMeta(session, "format", "1");
    });
    await migrateStore(m.services.store);
    expect([await cells(id), await inView(d)]).toEqual([[{ note: "b", n: "-1" }], [null]]);
  });

  it("are counted by the value at fault, and corrected one at a time", async () => {
    const dataset = m.newName();
    await apply({ name: dataset, rules });
    const { id } = await load(dataset, "note,n\na,1\nb,-2\nc,-1\nd,-1\n");
    expect(await m.api("GET /datasets/:dataset/rejects/values", { dataset })).toEqual({
      examined: 3,
      values: [
        { column: "n", value: "-1", count: 2 },
        { column: "n", value: "-2", count: 1 },
      ],
    });
    expect((await correct(id, 4, { n: "-7" })).counts).toMatchObject({ read: 1, rejected: 1 });
    expect((await cells(id))[1]).toEqual({ note: "c", n: "-7" });
    await expect(correct(id, 4, { other: "1" })).rejects.toThrow("Its cells are: note, n");
    const fixed = await correct(id, 4, { n: "7", note: 'c, "fixed"' });
    expect((await column(dataset, "note")).sort()).toEqual(["a", 'c, "fixed"']);
    await expect(correct(id, 4, { n: "7" })).rejects.toThrow("no open reject at line 4");
    await undo(fixed.id);
    expect(await open(id)).toHaveLength(3);
  });

  it("are dismissed once, and stay out of replays", async () => {
    const dataset = m.newName();
    await apply({ name: dataset, rules });
    const { id } = await load(dataset, "note,n\na,1\nb,-2\nc,-1\nd,-1\n");
    const total = async () => (await m.api("GET /datasets/:dataset/rejects", { dataset })).total;
    expect([await total(), await dismiss(id, 2, 3), await dismiss(id, 3), await total()]).toEqual([3, 1, 0, 2]);
    const again = await replay(id);
    expect([again.counts.read, await total(), await dismiss(again.id, 4), await total()]).toEqual([2, 2, 1, 1]);
    expect(await inView(dataset)).toEqual([{ note: "d", n: "-1" }]);
    await apply({ name: dataset });
    await replay(id);
    expect((await column(dataset, "note")).sort()).toEqual(["a", "d"]);
  });

  it("of attached tables have cells and a view, which goes with the dataset", async () => {
    const t = await attachWritable(m, "CREATE TABLE t (id INT PRIMARY KEY, n INT); INSERT INTO t VALUES (2, 0)");
    const { id } = await t.load("id,n\n1,1\n2,2\n3,x\n");
    const expected = [
      { id: "2", n: "2" },
      { id: "3", n: "x" },
    ];
    expect([await cells(id), await inView(t.dataset)]).toEqual([expected, expected]);
    await correct(id, 4, { n: "3" });
    expect(await t.rows("SELECT * FROM t ORDER BY id")).toEqual(["1|1", "2|0", "3|3"]);
    await finish((await m.api("DELETE /datasets/:dataset", { dataset: t.dataset, yes: true })).id);
    await expect(inView(t.dataset)).rejects.toThrow(/exist/);
  });
});
