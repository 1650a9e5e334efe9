import { sql } from "kysely";
import { expect, it } from "vitest";
import { purgeLeftovers } from "@/jobs/housekeeping";
import { UNDO_MS } from "@/lib/features/imports/leftovers";
import { counts, lines, timeOf } from "../../support/csv";
import { describeStores } from "../../support/stores";

describeStores("keys and undo", (m) => {
  const scalar = async (statement) => Number(Object.values((await m.query(statement))[0])[0]);
  async function finishJobs() {
    for (const { id } of await m.services.catalog.job.findMany({ where: { state: { in: ["queued", "running"] } } })) {
      expect((await m.api("GET /jobs/:id", { id, waitMs: 30_000 })).state).toBe("done");
    }
  }

  it("compares keys exactly, and rejects an empty one", async () => {
    const d = m.newName();
    const long = "k".repeat(200);
    const keys = ["a", "A", '"a "', "ä", `${long}1`, `${long}2`, `${long}1`, ""];
    const done = await m.load(d, `id,v\n${keys.map((key) => `${key},1\n`).join("")}`, { key: ["id"] });
    expect(done.counts).toEqual(counts({ read: 8, inserted: 6, duplicates: 1, rejected: 1 }));
  });

  it("knows a key again after its column has widened", async () => {
    const d = m.newName();
    await m.load(d, "id,v\n5,old\n", { key: ["id"] });
    expect((await m.load(d, "id,v\n5,new\n007,code\n")).counts).toEqual(counts({ read: 2, inserted: 1, updated: 1 }));
  });

  it("settles more keys than one batch holds, and undoes that", async () => {
    const d = m.newName();
    await m.load(d, `id,at,v,kept\n${lines(60_000, (i) => `${i},${timeOf(i, 100)},1,${i}`)}`, { key: ["id"] });
    const second = await m.load(d, `id,at,v\n${lines(70_000, (i) => `${5000 + (i % 60_000)},${timeOf(i, 150)},2`)}`);

    expect(second.counts).toEqual(counts({ read: 70_000, inserted: 5000, updated: 55_000, duplicates: 10_000 }));
    expect(await scalar(`SELECT SUM(v) FROM ${d}`)).toBe(5000 + 2 * 60_000);
    expect(await scalar(`SELECT COUNT(*) FROM ${d} WHERE kept = id`)).toBe(60_000);
    await m.api("POST /imports/:id/undo", { id: second.id });
    expect(await scalar(`SELECT SUM(v) FROM ${d}`)).toBe(60_000);
    await finishJobs();
    expect(await scalar(`SELECT COUNT(*) FROM ${d}_2026_01 WHERE v = 2 OR _replaced_by <> 0`)).toBe(0);
    expect(await scalar(`SELECT SUM(v) FROM ${d}`)).toBe(60_000);
  });

  it("replaces whole hours and parts of hours, and spares the rows that an undo may restore", async () => {
    const d = m.newName();
    const file = (ids, v) => `id,at,v\n${ids.map((id) => `${id},${timeOf(id % 1000, 360)},${v}\n`).join("")}`;
    const ids = Array.from({ length: 100 }, (_, id) => id);
    const byValue = async () =>
      (await m.query(`SELECT v, COUNT(*) AS n FROM ${d} GROUP BY v ORDER BY v`)).map(({ v, n }) => `${v}:${n}`);
    await m.load(d, file(ids, 1), { key: ["id"] });
    const swapped = await m.load(d, file([1005, 1055], 2));
    const swap = await m.load(d, file([1095], 3), { replaces: swapped.id });
    const most = ids.filter((id) => id !== 35 && id !== 70);
    const again = await m.load(d, file([...most, 12], 4));

    expect(again.counts).toEqual(counts({ read: 99, updated: 98, duplicates: 1 }));
    expect(await byValue()).toEqual(["1:2", "3:1", "4:98"]);
    await m.api("POST /imports/:id/undo", { id: swap.id });
    expect(await byValue()).toEqual(["1:2", "2:2", "4:98"]);
    await m.api("POST /imports/:id/undo", { id: again.id });
    await finishJobs();
    expect(await byValue()).toEqual(["1:100", "2:2"]);
    expect(await scalar(`SELECT COUNT(*) FROM ${d}_2026_01 WHERE _replaced_by <> 0`)).toBe(0);
  });

  it("refuses to undo what a later import built on, and names that one", async () => {
    const d = m.newName();
    const first = await m.load(d, "id,v\n1,a\n", { key: ["id"] });
    const second = await m.load(d, "id,v\n1,b\n", { onDuplicate: "skip" });
    await expect(m.api("POST /imports/:id/undo", { id: first.id })).rejects.toMatchObject({
      details: { later: second.id },
    });
    for (const { id } of [second, first]) await m.api("POST /imports/:id/undo", { id });
    await finishJobs();
    expect(await scalar(`SELECT COUNT(*) FROM ${d}`)).toBe(0);
    expect((await m.load(d, "id,v\n1,a\n")).state).toBe("done");
  });

  it("deletes replaced rows after 30 days, and from then on refuses the undo", async () => {
    const d = m.newName();
    await m.load(d, "id,v\n1,a\n2,a\n", { key: ["id"] });
    const { id } = await m.load(d, "id,v\n1,b\n");
    const stored = async () => (
      await purgeLeftovers(m.services),
      await finishJobs(),
      scalar(`SELECT COUNT(*) FROM ${d}_all`)
    );
    expect(await stored()).toBe(3);

    const age = sql`UPDATE millrace_loads SET changed_at = changed_at - ${UNDO_MS / 1000 + 1} WHERE id = ${id}`;
    await m.services.store.write(undefined, (session) => session.run(age));
    expect(await stored()).toBe(2);
    await expect(m.api("POST /imports/:id/undo", { id })).rejects.toMatchObject({ code: "UNDO_TOO_LATE" });
    expect((await m.load(d, "id,v\n1,c\n2,c\n")).counts).toEqual(counts({ read: 2, updated: 2 }));
  });
});
