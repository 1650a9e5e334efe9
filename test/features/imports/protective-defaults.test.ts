import { describe, expect, it } from "vitest";
import { exceedsRejectLimit } from "@/lib/features/imports/run/reject-limit";
import { lines, timeOf } from "../../support/csv";
import { describeStores } from "../../support/stores";

describe("the limit on unreadable records", () => {
  it.each([
    [5, 10, undefined, false],
    [6, 10, undefined, true],
    [100, 1000, undefined, false],
    [101, 1000, undefined, true],
    [1000, 100_000, undefined, false],
    [1001, 100_000, undefined, true],
    [1, 1000, 0, true],
    [9, 10, "9", false],
    [25, 1000, "2.5%", false],
    [26, 1000, "2.5%", true],
  ])("%i of %i with a limit of %s fails: %s", (unreadable, read, limit, fails) => {
    expect(exceedsRejectLimit(unreadable, read, limit)).toBe(fails);
  });
});

describeStores("files that came before", (m) => {
  const rowsIn = async (d) => Number((await m.query(`SELECT COUNT(*) AS n FROM ${d}`))[0].n);
  const log = (from, to) => `at,n\n${lines(to - from, (i) => `${timeOf(from + i, 600)},${from + i}`)}`;

  it("skips the same bytes under any name, unless forced", async () => {
    const d = m.newName();
    const first = await m.load(d, log(0, 10));
    expect(await m.load(d, log(0, 10), { file: "copy.csv" })).toMatchObject({ state: "skipped", sameAs: first.id });
    await m.load(d, log(0, 10), { force: true });
    expect(await rowsIn(d)).toBe(20);
  });

  it("with replace, skips them only while that import is the latest", async () => {
    const d = m.newName();
    const [old, recent] = ["id,v\n1,old\n", "id,v\n1,recent\n"];
    const states = [];
    for (const body of [old, old, recent, old]) states.push((await m.load(d, body, { key: ["id"] })).state);
    expect(states).toEqual(["done", "skipped", "done", "done"]);
  });

  it("with a column for the file's name, skips them only under that name", async () => {
    const d = m.newName();
    await m.api("POST /datasets", {
      definition: { name: d, columns: [{ name: "file", from: "$file", type: "text" }] },
    });
    const states = [];
    for (const file of ["a.csv", "b.csv", "a.csv"]) states.push((await m.load(d, log(0, 10), { file })).state);
    expect(states).toEqual(["done", "done", "skipped"]);
  });

  it.each([
    ["a mended copy", log(0, 1000), log(0, 1000).replace(",500\n", ",-500\n")],
    ["a part of it", log(0, 5000), log(2000, 2100)],
    ["a log that grew tenfold and was saved anew", log(0, 100), log(0, 1000).replaceAll("\n", "\r\n")],
    ["a copy without time", `a,b\n${lines(300, (i) => `x${i},`)}`, `b,a\n${lines(310, (i) => `,x${i}`)}`],
  ])("refuses %s, and names the earlier import", async (_, before, after) => {
    const d = m.newName();
    const first = await m.load(d, before);
    const { error } = await m.load(d, after);
    expect(error).toMatchObject({
      code: "REPEATS_EARLIER_IMPORT",
      remedies: [
        { name: "replaces", value: first.id },
        { name: "force", value: true },
      ],
    });
    expect(await rowsIn(d)).toBe(first.counts.read);
  });

  it("takes a file that only overlaps a little, or has other values at the same times", async () => {
    const d = m.newName();
    await m.load(d, log(0, 1000));
    expect((await m.load(d, log(990, 2000))).state).toBe("done");
    expect((await m.load(d, log(0, 1000).replaceAll(/,(\d)/g, ",-1$1"))).state).toBe("done");
  });

  it("takes repeats where the definition allows them", async () => {
    const d = m.newName();
    await m.api("POST /datasets", { definition: { name: d, allowRepeats: true } });
    await m.load(d, log(0, 10));
    expect((await m.load(d, log(0, 11))).state).toBe("done");
  });

  it("swaps two imports, and swaps them back on undo", async () => {
    const d = m.newName();
    const first = await m.load(d, log(0, 100));
    const second = await m.load(d, log(0, 150), { replaces: first.id });
    const stateOfFirst = async () => (await m.api("GET /imports/:id", { id: first.id })).state;
    expect([await rowsIn(d), await stateOfFirst()]).toEqual([150, "undone"]);
    await m.api("POST /imports/:id/undo", { id: second.id });
    expect([await rowsIn(d), await stateOfFirst()]).toEqual([100, "done"]);
  });
});
