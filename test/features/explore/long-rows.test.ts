import { parse } from "csv-parse/sync";
import { beforeAll, expect, it, onTestFinished } from "vitest";
import { countsOf } from "@/lib/features/explore/read/counting";
import { slicesOf } from "@/lib/features/explore/read/read-range";
import { select } from "@/lib/features/explore/selection";
import { withinMemory } from "@/lib/store/dialects/duckdb/passes";
import { createInstallation } from "../../support/installation";
import { describeStores } from "../../support/stores";
import { exported, ROWS } from "./fixtures";

const FILLER = "é, payload ".repeat(30_000);
const [SHORT, LONG] = [3000, 24];
/** Short rows, then long ones that differ only at their ends: pairs of equal ones, and pairs that differ in case. */
const bodies = [
  ...Array.from({ length: SHORT }, (_, n) => `short ${n}`),
  ...Array.from({ length: LONG }, (_, n) => `${FILLER}${n >> 2}${n % 4 < 2 ? "a" : "A"}`),
];
/** Texts are compared by their length and their end, which keeps a failure readable. */
const brief = (text: string) => `${text.length} ${text.slice(-12)}`;

describeStores("long rows", (m) => {
  const dataset = "long_rows";
  const selected = () => select({ dataset }, { services: m.services, signal: new AbortController().signal });
  beforeAll(() =>
    m.load(dataset, `at,n,body\n${bodies.map((body, n) => `2026-03-0${1 + (n >> 10)},${n},"${body}"\n`).join("")}`),
  );

  async function expectExactAnswers(limit: number) {
    const csv = await exported(m, { dataset, raw: true, order: "asc" });
    expect(parse(csv, { from: 2 }).map((row) => brief(row[2]))).toEqual(bodies.map(brief));
    const { rows } = await m.api(ROWS, { dataset, page: 2, size: 20, where: "-n:5" });
    expect(rows.map((row) => brief(row.body))).toEqual(bodies.toReversed().slice(20, 40).map(brief));

    const { values } = await m.api("GET /datasets/:dataset/facet", { dataset, column: "body", limit });
    const top = values.slice(0, 6).map(({ value, rows: count }) => `${brief(value).toLowerCase()} ${count}`);
    expect(top.sort()).toEqual([0, 1, 2, 3, 4, 5].map((n) => `${brief(`${FILLER}${n}a`)} 4`));

    const summary = (input) => m.api("GET /datasets/:dataset/summary", { dataset, limit, ...input });
    const groups = (await summary({ by: ["body"], where: "payload" })).rows;
    expect(groups.map((row) => `${brief(row.body)} ${row.count}`).sort()).toEqual(
      [...new Set(bodies.slice(SHORT))].map((body) => `${brief(body)} 2`).sort(),
    );
    const [day] = (await summary({ by: ["at"], measure: ["max:body", "distinct:body"], sort: "-max:body" })).rows;
    expect([brief(day["max:body"]), day["distinct:body"]]).toEqual([brief(`${FILLER}5a`), String(SHORT - 2048 + 12)]);
  }

  it("are exported, paged, counted and grouped exactly", () => expectExactAnswers(20));

  it("are read a few at a time, though short rows come before them", async () => {
    const selection = await selected();
    const slices = await slicesOf(selection, await countsOf(selection), { order: "asc", offset: 7, limit: 3015 }, 5e6);
    let next = 7;
    const sizes = slices.map(({ take }) => bodies.slice(next, (next += take)).join("").length);
    expect(next).toBe(7 + 3015);
    expect(Math.max(...sizes)).toBeLessThan(5e6);
  });

  it.runIf(m.store === "embedded")("give the same answers in passes, after memory has run out", async () => {
    const { snapshot } = await selected();
    let failures = 2;
    await withinMemory(snapshot, async () => {
      if (failures-- > 0) throw new Error("Out of Memory Error: failed to allocate");
    });
    await expectExactAnswers(21);
    const hopeless = withinMemory(snapshot, () => Promise.reject(new Error("Out of Memory Error")));
    await expect(hopeless).rejects.toMatchObject({ code: "QUERY_TOO_LARGE" });
  });
});

it("finds a word in more long rows than the built-in store's memory holds", async () => {
  const installation = await createInstallation();
  onTestFinished(() => installation.remove());
  const lines = Array.from({ length: 2100 }, (_, n) => `${n},${"x".repeat(40_000)}${n}${n % 500 ? "" : " Needle"}\n`);
  await installation.run("import", installation.file("a.csv", `n,body\n${lines.join("")}`), "--into", "d");
  const search = ["summary", "d", "--where", "needle", "--measure", "count", "--json"];
  const { stdout } = await installation.launch(search, { MILLRACE_DUCKDB_MEMORY: "64MB" }).ended;
  expect(JSON.parse(stdout)).toMatchObject({ rows: [{ count: "5" }] });
});
