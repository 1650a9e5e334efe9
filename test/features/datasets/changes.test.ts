import { DateTime } from "luxon";
import { expect, it } from "vitest";
import { queueRetention } from "@/jobs/retain";
import { describeStores } from "../../support/stores";
import { drive } from "../lookups/drive";
import { interruptWrites } from "./interrupt-writes";

describeStores("a dataset that has rows", (m) => {
  const { apply, load, rows, column, total, undo, finish } = drive(m);
  const show = (dataset: string) => m.api("GET /datasets/:dataset", { dataset });
  const FILE = "at,id,v,note\n2026-01-01 10:00:00,1,007,a\n2026-02-01 10:00:00,2,1.5,b\n2026-03-01 10:00:00,3,soon,c\n";

  it.each(["was", "from"])("takes saved views along when a column is renamed by %s", async (way) => {
    const dataset = m.newName();
    await m.load(dataset, "level,n\nERROR,1\n");
    await m.api("POST /datasets/:dataset/views", { dataset, name: "levels", search: "by=level" });
    await m.api("POST /datasets", { definition: { name: dataset, columns: [{ name: "grade", [way]: "level" }] } });
    expect((await m.api("GET /datasets/:dataset/views", { dataset })).views).toMatchObject([{ search: "by=grade" }]);
  });

  it("renames columns, and the view, the key, the rules and later files follow", async () => {
    const d = m.newName();
    await apply({ name: d, key: ["id"], rules: [{ column: "note", rejectIf: { in: ["x"] }, reason: "r" }] });
    await load(d, FILE);
    const columns = [
      { name: "时间", was: "at" },
      { name: "ID", was: "id" },
      { name: "remark", from: "note" },
    ];
    const renamed = { ...(await show(d)), columns };
    expect(await apply(renamed)).toMatchObject({ time: "时间", key: ["ID"], rules: [{ column: "remark" }] });
    const shown = await show(d);
    expect([await apply(renamed), await apply(shown)]).toEqual([shown, shown]);
    const later = await load(d, "at,id,v,note\n2026-04-01 10:00:00,1,1,new\n2026-04-01 10:00:00,4,1,x\n");
    expect(later.counts).toMatchObject({ updated: 1, rejected: 1 });
    await undo(later.id);
    expect(await m.query(`SELECT remark FROM ${d} ORDER BY 时间`)).toEqual([
      { remark: "a" },
      { remark: "b" },
      { remark: "c" },
    ]);
  });

  it("says what a change would lose, and makes it only when told to", async () => {
    const d = m.newName();
    await load(d, FILE);
    const definition = {
      name: d,
      columns: [
        { name: "v", type: "decimal" },
        { name: "note", ignore: true },
      ],
    };
    await expect(apply(definition)).rejects.toThrow(
      /"note" out deletes its 3 values.*hold 1 .*"soon".*zeros.* 1 .*"007".*Confirm/,
    );
    expect(await column(d, "v")).toEqual(["007", "1.5", "soon"]);
    await apply(definition, true);
    await load(d, "at,id,v,note\n2026-03-02 10:00:00,4,2.5,d\n");
    expect([await column(d, "v"), await total(d, "v:>2"), Object.keys((await rows(d))[0])]).toEqual([
      ["7.0", "1.5", null, "2.5"],
      2,
      ["at", "id", "v", "_import", "_row"],
    ]);
  });

  it.each([
    [
      "text",
      "timestamp",
      ["2026年3月1日 9:05", "2026-03-01T00:00:00Z"],
      ["2026-03-01T09:05:00+08:00", "2026-03-01T08:00:00+08:00"],
    ],
    ["text", "decimal", ["1.234,5", "1.234"], ["1234.5", "1234.0"]],
    ["text", "boolean", ["是", "no"], [true, false]],
    ["integer", "date", ["20260301", ""], ["2026-03-01", null]],
    ["timestamp", "text", ["2026-03-01 09:05:00.5"], ["2026-03-01T09:05:00.500+08:00"]],
    ["float", "decimal", ["1.5e-7", "0.1"], ["0.00000015", "0.10000000"]],
    ["boolean", "text", ["true", "false"], ["true", "false"]],
  ])("turns %s into %s with its own converters", async (from, to, written, expected) => {
    const d = m.newName();
    const definition = (type: string) => ({
      name: d,
      time: null,
      zone: "Asia/Shanghai",
      columns: [{ name: "v", type }],
    });
    await apply(definition(from));
    await load(d, written.map((v, n) => `${JSON.stringify({ n, v })}\n`).join(""));
    await apply(definition(to));
    expect(await column(d, "v")).toEqual(expected);
  });

  it("retypes a key only if every key stays itself, and replaced rows with it", async () => {
    const d = m.newName();
    await load(d, "id,code,n\n1,01,5\n", { key: ["id", "code"] });
    const second = await load(d, "id,code,n\n1,01,6\n");
    const retype = (name: string, type: string) => apply({ name: d, columns: [{ name, type }] }, true);
    await expect(retype("code", "integer")).rejects.toThrow(/"01" would be another key/);
    await retype("id", "text");
    await retype("n", "float");
    await undo(second.id);
    expect(await column(d, "n")).toEqual([5]);
    expect((await load(d, "id,code,n\n1,01,7\n")).counts.updated).toBe(1);
  });

  it.each([
    [/time by which/, { name: "at", type: "text" }],
    [/cannot be left out/, { name: "at", ignore: true }],
    [/is taken/, { name: "NOTE", was: "v" }],
    [/no column "w"/, { name: "x", was: "w" }],
    [/_row/, { name: "_row", was: "v" }],
  ])("refuses what it cannot do: %s", async (message, entry) => {
    const d = m.newName();
    await load(d, FILE);
    await expect(apply({ name: d, columns: [entry] }, true)).rejects.toThrow(message);
  });

  it("ends the same wherever the change is cut short", async () => {
    const faults = interruptWrites([]);
    const columns = [
      { name: "value", was: "v", type: "float" },
      { name: "note", ignore: true },
      { name: "when", was: "at" },
    ];
    for (let stop = 1, reached = true; reached; stop += 2) {
      const d = m.newName();
      faults.restart(0);
      await load(d, FILE.replace("2026-03", "2026-02"));
      faults.restart(stop);
      await apply({ name: d, columns }, true);
      reached = faults.writes() >= stop;
      expect((await rows(d)).map((row) => [Object.keys(row).join(), row.value])).toEqual(
        [7, 1.5, null].map((value) => ["when,id,value,_import,_row", value]),
      );
      expect((await show(d)).time).toBe("when");
      expect(Object.keys((await m.query(`SELECT * FROM ${d}_2026_01`))[0]).sort()).toEqual([
        "_import",
        "_row",
        "id",
        "value",
        "when",
      ]);
    }
  });

  const ago = (months: number) => DateTime.utc().minus({ months }).toFormat("yyyy-MM-01 10:00:00");

  it("drops whole months after saying which, and its counts, keys and undo stay right", async () => {
    const d = m.newName();
    await apply({ name: d, key: ["id"], rules: [{ column: "id", rejectIf: { in: ["bad"] }, reason: "r" }] });
    await load(d, `id,at\nold,${ago(9)}\nbad,${ago(9)}\n`);
    await load(d, `id,at\nback,${ago(1)}\nforth,${ago(4)}\nedge,${ago(3)}\n`);
    const movedBack = await load(d, `id,at\nback,${ago(5)}\n`);
    const movedForth = await load(d, `id,at\nforth,${ago(0)}\nolder,${ago(6)}\n`);
    await expect(apply({ name: d, retainMonths: 3 })).rejects.toThrow(/deletes the 3 rows of .* to .*Confirm/);
    expect(await total(d)).toBe(5);
    interruptWrites([3]);
    await apply({ name: d, retainMonths: 3 }, true);
    expect([await column(d, "id"), await m.query(`SELECT * FROM ${d}_rejects`)]).toEqual([["edge", "forth"], []]);
    await expect(m.query(`SELECT * FROM ${d}_${ago(9).slice(0, 7).replace("-", "_")}`)).rejects.toThrow();

    await undo(movedForth.id);
    const again = await load(d, `id,at\n${["old", "back", "forth", "edge"].map((id) => `${id},${ago(0)}\n`).join("")}`);
    expect(again.counts).toMatchObject({ inserted: 3, updated: 1 });
    await expect(undo(movedBack.id)).rejects.toMatchObject({ code: "UNDO_TOO_LATE" });
    expect([await total(d), await total(d, "id:*"), (await m.query(`SELECT id FROM ${d}`)).length]).toEqual([4, 4, 4]);
  });

  it("drops months that come of age by itself, and lists the shards that are left", async () => {
    const d = m.newName();
    await apply({ name: d, retainMonths: 1 });
    await load(d, `at,n\n${ago(2)},1\n${ago(1)},2\n`);
    await queueRetention(m.services);
    await finish((await m.services.catalog.job.findFirst({ where: { dataset: d, kind: "retain" } })).id);
    expect((await m.api("GET /datasets/:dataset/shards", { dataset: d })).shards).toEqual([
      expect.objectContaining({ rows: 1, bytes: expect.toSatisfy((bytes) => bytes > 0) }),
    ]);
    await expect(apply({ name: m.newName(), time: null, retainMonths: 1 })).rejects.toThrow(/no time column/);
  });
});
