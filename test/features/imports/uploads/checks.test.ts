import { expect, it, onTestFinished } from "vitest";
import { removeIdleUploads } from "@/lib/features/imports/uploads/uploads";
import { workbookOf, zipOf } from "../../../formats/workbook";
import { runSql } from "../../../support/servers";
import { describeStores, servers } from "../../../support/stores";
import { mei, uploadsOf } from "./client";

const lines = (count: number, line: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => `${line(n)}\n`).join("");
const sales = (count: number, from = 0) => lines(count, (n) => `2026-03-01 10:00:00,${from + n},1.5,tea`);
const HEADER = "at,n,price,item\n";

describeStores("checking an upload", (m) => {
  const { tus, send, upload, preview, start } = uploadsOf(m);
  const reopen = (id: number) => m.services.api.call("POST /imports/:id/reopen", { id }, mei);

  it.each([
    ["new records", HEADER + sales(50, 500), "done"],
    ["the same bytes", HEADER + sales(100), "skipped"],
    ["a longer copy", HEADER + sales(300), "continued"],
    ["a corrected copy", HEADER + sales(100).replace(",7,1.5", ",7,1.625"), "REPEATS_EARLIER_IMPORT"],
    ["a longer copy, saved anew", (HEADER + sales(900)).replaceAll("\n", "\r\n"), "REPEATS_EARLIER_IMPORT"],
    ["a small overlap", HEADER + sales(100, 90), "done"],
    ["a few bad records", `${HEADER}${sales(200, 500)}x\n${sales(5, 900)}`, "done"],
    ["many bad records far down", HEADER + sales(200, 500) + lines(150, () => "never,1,1,tea"), "TOO_MANY_REJECTS"],
  ])("foresees what the import does with %s", async (_, text, expected) => {
    const dataset = m.newName();
    await m.load(dataset, HEADER + sales(100));
    const id = await upload(text);
    const { problem, sameAs, continues } = await preview(id, { dataset });
    const [{ state, error, warnings }] = await start(id, { dataset });
    const wasContinued = warnings.some(({ code }) => code === "ONLY_REST_LOADED");
    expect({
      foreseen: problem?.code ?? (sameAs ? "skipped" : continues ? "continued" : "done"),
      happened: error?.code ?? (wasContinued ? "continued" : state),
    }).toEqual({ foreseen: expected, happened: expected });
  });

  it("leaves a repeat alone if it is forced, replaces its import, or has a key", async () => {
    const [plain, keyed] = [m.newName(), m.newName()];
    const first = await m.load(plain, "n,item\n1,tea\n2,pot\n3,cup\n");
    await m.load(keyed, "n,item\n1,tea\n2,pot\n3,cup\n", { key: ["n"] });
    const id = await upload("n,item\n1,tea\n2,pot\n3,mug\n");
    const inputs = [{}, { options: { force: true } }, { options: { replaces: first.id } }, { dataset: keyed }];
    const previews = await Promise.all(inputs.map((input) => preview(id, { dataset: plain, ...input })));
    expect(previews.map(({ problem }) => problem?.code)).toEqual([
      "REPEATS_EARLIER_IMPORT",
      undefined,
      undefined,
      undefined,
    ]);
  });

  it.skipIf(!servers)("finds repeats in an existing table that has no key", async () => {
    const [dataset, database] = [m.newName(), `shop_${crypto.randomUUID().slice(0, 8)}`];
    await runSql(servers.mysqlUrl, `CREATE DATABASE ${database}`);
    onTestFinished(async () => void (await runSql(servers.mysqlUrl, `DROP DATABASE ${database}`)));
    await runSql(servers.mysqlUrl, `CREATE TABLE ${database}.stock (n int, item varchar(9))`);
    const table = { url: `${servers.mysqlUrl}/${database}`, name: "stock", writable: true };
    await m.api("POST /datasets", { definition: { name: dataset, table } });
    const first = await m.load(dataset, "n,item\n1,tea\n2,pot\n3,cup\n");
    const found = [];
    for (const records of ["1,tea\n2,pot\n3,cup\n", "1,tea\n2,pot\n3,mug\n", "4,lid\n"]) {
      const { sameAs, problem } = await preview(await upload(`n,item\n${records}`), { dataset });
      found.push(sameAs?.id ?? problem?.code);
    }
    expect(found).toEqual([first.id, "REPEATS_EARLIER_IMPORT", undefined]);
  });

  it("waits for the end of a large file only if it begins like an imported one", async () => {
    const dataset = m.newName();
    const bytes = Buffer.from(`n,note\n${lines(3000, (n) => `${n},${"x".repeat(1000)}`)}`);
    const id = await upload(bytes, "a.csv", 2_500_000);
    await m.load(dataset, "n,note\n-1,other\n");
    expect(await preview(id, { dataset })).toSatisfy(({ undecided, checked }) => !undecided && !checked.whole);
    const first = await m.load(dataset, bytes);
    expect(await preview(id, { dataset })).toMatchObject({ undecided: true, problem: undefined });
    await send(id, 2_500_000, bytes.subarray(2_500_000));
    expect((await preview(id, { dataset })).sameAs.id).toBe(first.id);
  });

  it("checks each file of a zip against the layout that the one before it leaves, and imports each once", async () => {
    const dataset = m.newName();
    const files = { "a.csv": "item,price\ntea,1\n", "b.csv": "item,cost\npot,2\n" };
    const id = await upload(zipOf(Object.entries(files)), "all.zip");
    const { layoutAfter: layoutBefore } = await preview(id, { dataset });
    expect(await preview(id, { dataset, entry: 1, layoutBefore })).toMatchObject({
      file: "b.csv",
      problem: { code: "MAPPING_NEEDED" },
    });
    await expect(preview(id, { entry: 2 })).rejects.toMatchObject({ kind: "usage" });
    await expect(preview(id, { layoutBefore: "{" })).rejects.toMatchObject({ kind: "usage" });
    const columns = [{ name: "price", from: "cost" }];
    const ids = [];
    for (const [entry, keep] of [
      [0, true],
      [0, true],
      [1, false],
      [1, false],
      [0, true],
    ])
      ids.push((await start(id, { dataset, columns, entry, keep, version: null }))[0].id);
    expect(ids).toEqual([ids[0], ids[0], ids[2], ids[2], ids[0]]);
    expect(await m.query(`SELECT item FROM ${dataset} WHERE price > 0 ORDER BY item`)).toEqual([
      { item: "pot" },
      { item: "tea" },
    ]);
  });

  it("takes two sheets from one upload, and knows which has been imported", async () => {
    const dataset = m.newName();
    const id = await upload(
      workbookOf({
        Jan: [
          ["item", "n"],
          ["tea", 1],
        ],
        Feb: [
          ["item", "n"],
          ["pot", 2],
        ],
      }),
      "a.xlsx",
    );
    const of = (sheet: string) => ({ dataset, options: { sheet } });
    const [jan] = await start(id, { ...of("Jan"), keep: true });
    expect([(await preview(id, of("Jan"))).sameAs?.id, (await preview(id, of("Feb"))).sameAs]).toEqual([
      jan.id,
      undefined,
    ]);
    expect(await start(id, of("Feb"))).toMatchObject([{ state: "done", counts: { inserted: 1 } }]);
  });

  it("proposes a dataset for files with either header of a renamed column, and finds it in any letter case", async () => {
    const dataset = m.newName();
    await m.load(dataset, "Article,Net Price\nA,5\n");
    await start(await upload("Article,cost\nB,6\n"), { dataset, columns: [{ name: "Net Price", from: "cost" }] });
    for (const header of ["Article,Net Price", "Article,cost"])
      expect((await preview(await upload(`${header}\nC,7\n`))).dataset.name).toBe(dataset);
    const id = await upload("Article,cost\nC,7\n");
    expect((await preview(id, { dataset: dataset.toUpperCase() })).dataset).toMatchObject({
      name: dataset,
      exists: true,
    });
  });

  it("refuses choices that were made for another version of the definition", async () => {
    const dataset = m.newName();
    await m.load(dataset, "sku,price\nA,5\n");
    const id = await upload("sku,cost\nB,6\n");
    const { version } = (await preview(id, { dataset })).dataset;
    await start(await upload("sku,amount\nC,7\n"), { dataset, version, columns: [{ name: "price", from: "amount" }] });
    await expect(start(id, { dataset, version, columns: [{ name: "price", from: "cost" }] })).rejects.toMatchObject({
      code: "DEFINITION_CHANGED",
    });
  });

  it("says that an upload has gone if it goes during its preview", async () => {
    const codes = new Set();
    for (let turns = 1; turns < 60; turns += 6) {
      const id = await upload(HEADER + sales(10));
      const previewing = preview(id).then(
        ({ problem }) => problem?.code ?? "previewed",
        ({ code }) => code,
      );
      for (let turn = 0; turn < turns; turn++) await new Promise(setImmediate);
      await tus("DELETE", id);
      codes.add(await previewing);
    }
    codes.delete("previewed");
    expect([...codes]).toEqual(["UPLOAD_NOT_FOUND"]);
  });

  it("reopens a failed import with its choices, and runs the same import again", async () => {
    const dataset = m.newName();
    const failed = await m.load(dataset, "day,n\n03/02/2026,1\n", { key: ["n"], zone: "Asia/Shanghai" });
    const { id, options, error } = await reopen(failed.id);
    expect({ options, code: error.code }).toEqual({
      options: { key: ["n"], zone: "Asia/Shanghai" },
      code: "DATE_ORDER_NEEDED",
    });
    await removeIdleUploads(m.services);
    expect((await reopen(failed.id)).id).toBe(id);
    const input = { dataset, options: { ...options, dateOrder: "dmy" }, retries: failed.id };
    for (const _ of ["first", "again"])
      expect(await start(id, input)).toMatchObject([{ id: failed.id, state: "done" }]);
    expect(await m.api("GET /datasets/:dataset", { dataset })).toMatchObject({ key: ["n"], zone: "Asia/Shanghai" });
    await expect(reopen(failed.id)).rejects.toMatchObject({ kind: "conflict" });
  });

  it("makes a new import of a reopened file that goes elsewhere, and lends no other file to the old one", async () => {
    const [dataset, other] = [m.newName(), m.newName()];
    await m.load(dataset, "sku,price\nA,5\n");
    const failed = await m.load(dataset, "cat,lives\nTom,9\n");
    const [moved] = await start((await reopen(failed.id)).id, { dataset: other, retries: failed.id });
    const [unrelated] = await start(await upload("sku,price\nB,6\n"), { dataset, retries: failed.id });
    expect([moved, unrelated].map(({ id, state }) => [id === failed.id, state])).toEqual([
      [false, "done"],
      [false, "done"],
    ]);
  });
});
