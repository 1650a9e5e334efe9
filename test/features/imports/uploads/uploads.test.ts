import { readdirSync, utimesSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { expect, it } from "vitest";
import { removeIdleUploads, uploadsFolder } from "@/lib/features/imports/uploads/uploads";
import { workbookOf, zipOf } from "../../../formats/workbook";
import { describeStores } from "../../../support/stores";
import { jun, mei, uploadsOf } from "./client";

describeStores("uploads", (m) => {
  const { tus, send, upload, preview, start } = uploadsOf(m);

  it("previews a part, resumes, and imports once however often it is asked", async () => {
    const dataset = m.newName();
    const bytes = Buffer.from(`at,note\n${`2026-03-01 10:00:00,${"长".repeat(300)}\n`.repeat(3000)}`);
    const id = await upload(bytes, "a.csv", 1000);
    expect(await preview(id)).toBeNull();
    await send(id, 1000, bytes.subarray(1000, 2_500_000));
    expect(await preview(id)).toMatchObject({ time: "at", rejects: [], rows: { length: 50 } });
    await expect(start(id, { dataset })).rejects.toMatchObject({ code: "UPLOAD_UNFINISHED" });

    const offset = Number((await tus("HEAD", id)).headers.get("upload-offset"));
    await send(id, offset, bytes.subarray(offset));
    const [done] = await start(id, { dataset });
    expect(done).toMatchObject({ state: "done", file: "a.csv", counts: { inserted: 3000 } });
    expect((await start(id, { dataset })).map((again) => again.id)).toEqual([done.id]);
    expect(readdirSync(uploadsFolder(m.services.folder)).filter((name) => name.startsWith(id))).toEqual([]);
  });

  it("answer for the rest of a zip only what those files leave open", async () => {
    const dataset = m.newName();
    const files = {
      "a.csv": "day,n\n03/02/2026,1\n",
      "b.csv": "day,n\n04/05/2026,2\n04/25/2026,3\n",
      "c.csv": "day,n\n06/07/2026,4\n",
    };
    await start(await upload(zipOf(Object.entries(files)), "days.zip"), { dataset, options: { dateOrder: "dmy" } });
    const rows = await m.query(`SELECT CAST(day AS CHAR) AS day FROM ${dataset} ORDER BY n`);
    expect(rows.map(({ day }) => day)).toEqual(["2026-02-03", "2026-04-05", "2026-04-25", "2026-07-06"]);
  });

  it("belong to whoever began them", async () => {
    const id = await upload("a\n1\n", "a.csv", 2);
    const answers = [
      tus("HEAD", id, {}, jun),
      send(id, 2, Buffer.from("9\n"), jun),
      tus("DELETE", id, {}, jun),
      tus("GET", id),
      tus("HEAD", id, {}, null),
      tus("HEAD", id, {}, { ...mei, role: "viewer" }),
    ];
    expect((await Promise.all(answers)).map(({ status }) => status)).toEqual([404, 404, 404, 404, 401, 403]);
    await expect(preview(id, {}, jun)).rejects.toMatchObject({ code: "UPLOAD_NOT_FOUND" });
    await expect(start(id, { dataset: "x" }, jun)).rejects.toMatchObject({ code: "UPLOAD_NOT_FOUND" });
    expect((await tus("DELETE", id)).status).toBe(204);
  });

  it("are refused without a size or past the limit, before any byte is taken", async () => {
    const answers = await Promise.all([
      tus("POST", "", { "upload-defer-length": "1" }),
      tus("POST", "", { "upload-length": String(2 ** 40) }),
    ]);
    expect(await Promise.all(answers.map(async (answer) => (await answer.json()).error.code))).toEqual([
      "UPLOAD_LENGTH_NEEDED",
      "FILE_TOO_LARGE",
    ]);
  });

  it("are removed when they have lain idle, finished or not", async () => {
    const ids = [await upload("a\n1\n"), await upload("a\n1\n", "a.csv", 1), await upload("a\n1\n")];
    for (const name of ids.slice(0, 2).flatMap((id) => [id, `${id}.json`]))
      utimesSync(path.join(uploadsFolder(m.services.folder), name), 1, 1);
    await removeIdleUploads(m.services);
    expect(await Promise.all(ids.map(async (id) => (await tus("HEAD", id)).status))).toEqual([404, 404, 200]);
  });

  it("import what the preview showed, with columns renamed, retyped and left out", async () => {
    const dataset = m.newName();
    const columns = [
      { from: "Menge", name: "quantity", type: "text" },
      { from: "junk", ignore: true },
    ];
    const choices = {
      dataset,
      columns,
      options: { key: ["id"], zone: "Asia/Shanghai", delimiter: ";" },
      remember: true,
    };
    const text = (id: number) => `Report\nid;Menge;junk;at\n${id};5;x;25.03.2026 10:00\nTotal;;;\n`;
    const id = await upload(text(1));
    expect(await preview(id, choices)).toMatchObject({
      read: { delimiter: ";", skipLines: 1, dateOrder: "dmy" },
      title: [{ row: 1, text: "Report" }],
      footer: [{ row: 4, text: "Total;;;" }],
      rows: [{ row: 3, values: ["1", "5", "2026-03-25T10:00:00+08:00"] }],
    });
    await start(id, choices);
    await start(await upload(text(2)), choices);
    expect(await m.query(`SELECT quantity FROM ${dataset}`)).toEqual([{ quantity: "5" }, { quantity: "5" }]);
    const stored = await m.api("GET /datasets/:dataset", { dataset });
    expect(stored.read).toEqual({ delimiter: ";" });
    expect(stored.columns.filter(({ ignore }) => !ignore).map(({ name, type }) => `${name} ${type}`)).toEqual([
      "id integer",
      "quantity text",
      "at timestamp",
    ]);
  });

  it("find the dataset that they fit, ask about a rename, and leave stored columns alone", async () => {
    const dataset = m.newName();
    await m.load(dataset, "sku,price\nA,5\n");
    expect((await preview(await upload("Price,SKU\n6,B\n"))).dataset).toMatchObject({ name: dataset, bound: true });
    const id = await upload("sku,cost\nC,7\n", "Stock List 2026-03.csv");
    expect((await preview(id)).dataset).toMatchObject({ name: "stock_list", exists: false });
    expect((await preview(id, { dataset })).problem).toMatchObject({
      code: "MAPPING_NEEDED",
      details: { missing: ["price"], added: ["cost"] },
    });
    await expect(
      start(id, { dataset, columns: [{ name: "price", from: "cost", type: "text" }] }),
    ).rejects.toMatchObject({ code: "COLUMN_DEFINED" });
    await expect(start(id, { dataset, options: { skipLines: 1 }, remember: true })).rejects.toMatchObject({
      code: "FORBIDDEN",
    });
    await start(id, { dataset, columns: [{ name: "price", from: "cost" }] });
    await m.load(dataset, "sku,price\nD,8\n");
    expect((await m.query(`SELECT price FROM ${dataset} ORDER BY price`)).map(({ price }) => String(price))).toEqual([
      "5",
      "7",
      "8",
    ]);
  });

  it("may be a zip of files of any kind", async () => {
    const dataset = m.newName();
    const zip = zipOf([
      [
        "a.xlsx",
        workbookOf({
          s: [
            ["item", "n"],
            ["tea", 1],
          ],
        }),
      ],
      ["b.csv.gz", gzipSync("item,n\nrice,2\n")],
      ["c.json", '[{"item":"pot","n":3}]'],
    ]);
    const id = await upload(zip, "all.zip");
    expect(await preview(id)).toMatchObject({
      file: "a.xlsx",
      entries: ["a.xlsx", "b.csv.gz", "c.json"],
      rows: [{ values: ["tea", "1"] }],
    });
    expect((await start(id, { dataset })).map(({ file, counts }) => [file, counts.inserted])).toEqual([
      ["a.xlsx", 1],
      ["b.csv.gz", 1],
      ["c.json", 1],
    ]);
  });
});
