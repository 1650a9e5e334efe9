import { readXlsx, writeXlsxStream } from "hucre/xlsx";
import { expect, it } from "vitest";
import { describeStores } from "../../../support/stores";
import { drive, lines } from "../../lookups/drive";

describeStores("rejects", (m) => {
  const { apply, load, rows, column, replay, undo, finish } = drive(m);
  const open = async (id: number) => (await m.api("GET /imports/:id/rejects", { id })).rejects.map(({ row }) => row);
  const notBelow = (bound: number) => [{ column: "n", rejectIf: { below: bound }, reason: "small" }];
  const sheetOf = async (selection: object) => {
    const reply = await m.api("GET /datasets/:dataset/rejects/sheet", selection);
    return (await readXlsx(new Uint8Array(await reply.arrayBuffer()))).sheets[0].rows.map((row) =>
      row.map((cell) => cell ?? ""),
    );
  };
  async function sendBack(selection: object, content: string | unknown[][]) {
    const body =
      typeof content === "string"
        ? content
        : await new Response(writeXlsxStream(content as never, { name: "S" })).arrayBuffer();
    const { imports } = await m.api("POST /datasets/:dataset/rejects/sheet", selection, { body });
    return Promise.all(imports.map(({ id }) => finish(id, "GET /imports/:id")));
  }

  it.each([
    ["CSV", 'name,n\r\n"two\r\nlines",1\r\nb,5\r\n\r\nc,2\r\n', [2, 4, 6]],
    [
      "JSON",
      JSON.stringify(
        {
          data: [
            { name: "two\r\nlines", n: 1 },
            { name: "b", n: 5 },
            { name: "c", n: 2 },
          ],
        },
        null,
        2,
      ),
      [1, 2, 3],
    ],
  ])("of %s are replayed under their rows, once, and reopen on undo", async (_, text, numbers) => {
    const d = m.newName();
    await apply({ name: d, rules: notBelow(3), columns: [{ name: "file", from: "$file" }] });
    const { id } = await load(d, text, { file: "monday" });
    await apply({ name: d, rules: notBelow(2) });
    const first = await replay(id);
    expect(first).toMatchObject({ parentId: id, skippedLines: 0, counts: { read: 2, inserted: 1, rejected: 1 } });
    expect((await replay(id)).counts).toMatchObject({ read: 1, inserted: 0 });
    await apply({ name: d });
    const last = await replay(first.id);
    expect((await replay(id)).state).toBe("skipped");
    expect((await rows(d)).sort((a, b) => a._row - b._row)).toMatchObject(
      ["two\r\nlines", "b", "c"].map((name, index) => ({ name, file: "monday", _row: numbers[index] })),
    );
    await expect(undo(id)).rejects.toThrow(String(last.id));
    await undo(last.id);
    expect([await open(id), (await m.query(`SELECT _row FROM ${d}_rejects`)).length]).toEqual([[numbers[0]], 1]);
  });

  it("never overwrite what a later record or import wrote", async () => {
    const d = m.newName();
    await apply({ name: d, key: ["id"], rules: notBelow(3) });
    const { id } = await load(d, "id,n\nearlier,9\nearlier,1\nlater,1\nlater,9\nnext,1\n");
    await load(d, "id,n\nnext,8\n");
    await apply({ name: d });
    expect((await replay(id)).counts).toEqual({ read: 3, inserted: 0, updated: 1, duplicates: 2, rejected: 0 });
    expect(Object.fromEntries((await rows(d)).map((row) => [row.id, row.n]))).toEqual({
      earlier: "1",
      later: "9",
      next: "8",
    });
  });

  it("are read as their file was, far down in it too", async () => {
    const d = m.newName();
    await apply({ name: d, rules: notBelow(3) });
    const { id } = await load(d, `day;n;price\n${lines(130_000, () => "25/01/2026;5;1,5")}03/02/2026;1;1.234\n`);
    await apply({ name: d });
    const child = await replay(id);
    expect(await rows(d, { import: child.id })).toMatchObject([{ day: "2026-02-03", price: "1234.0", _row: 130_002 }]);
  });

  it("go out as a sheet of text, and come back mended", async () => {
    const d = m.newName();
    const good = lines(20, (n) => `2026-01-01 10:00:00;ok;${n}`);
    const bad = [
      "soon;=1+1;007",
      "2026-01-02 10:00:00;a;b;2",
      '2026-01-03 10:00:00;"open;3',
      "2026-01-04 10:00:00;cut",
      "never;x;5",
    ];
    const { id } = await load(d, `at;name;n\n${bad.join("\n")}\n${good}`, { time: "at" });
    expect((await replay(id)).counts).toMatchObject({ read: 4, rejected: 4 });
    const sheet = await sheetOf({ dataset: d, import: id });
    expect(sheet.slice(0, 3)).toEqual([
      ["_import", "_row", "_reason", "_column", "at", "name", "n", "_rest"],
      [String(id), "2", "not a time", "at", "soon", "=1+1", "007", ""],
      [String(id), "3", "too many cells", "", "2026-01-02 10:00:00", "a", "b", "2"],
    ]);
    sheet[1][4] = "2026-01-01 11:00:00";
    sheet[2].splice(5, 3, "a;\nb", "2", "");
    sheet[3][5] = '"open"';
    const mended = [sheet[0], ...sheet.slice(1, 5).reverse()];
    expect(await sendBack({ dataset: d, import: id }, mended)).toMatchObject([
      { counts: { read: 4, inserted: 3, rejected: 1 } },
    ]);
    expect(await sendBack({ dataset: d }, mended)).toMatchObject([{ counts: { inserted: 0 } }]);
    expect([(await column(d, "name")).slice(20), await open(id)]).toEqual([
      ["=1+1", "a;\nb", '"open"'],
      [5, 6],
    ]);

    const send = (text: string) => sendBack({ dataset: d, import: id }, text);
    await expect(send("at,name,n\n2026-01-05 10:00:00,x,5\n")).rejects.toThrow(/1 records for 2 open/);
    await expect(send("_row,at,naem\n6,2026-01-05 10:00:00,x\n")).rejects.toThrow(/"naem"/);
    await expect(send("_row,at\n6,2026-01-05\n6,2026-01-06\n")).rejects.toThrow(/Line 3/);
    await send("at,name,n\n2026-01-04 10:00:00,cut,4\n2026-01-05 10:00:00,x,5\n");
    expect([(await column(d, "_row")).slice(23), await open(id)]).toEqual([[5, 6], []]);
  });

  it.each([
    ["id,shop,n\nA1,north,x\n", "id,shop,n\nB7,north,4\n", "id,shop,n\na1, north,4\n"],
    ["id,shop,n\nA1,north\n", "id,shop,n\nB7,north,4\n", "id,shop,n\nA1,north,4\n"],
    ['{"id":"A1","shop":2.50,"n":"x"}\n', '{"id":"B7","shop":2.5,"n":4}\n', '{"id":"A1","shop":2.5,"n":4}\n'],
  ])("of %j are not closed by another file of as many records", async (original, unrelated, mended) => {
    const d = m.newName();
    await apply({ name: d, columns: [{ name: "n", type: "integer" }], read: { maxRejects: "100%" } });
    const good = original.startsWith("{") ? '{"id":"C","shop":1.5,"n":1}\n' : "C,south,1\nD,south,2\n";
    const { id } = await load(d, original + good);
    await expect(sendBack({ dataset: d, import: id }, unrelated)).rejects.toThrow(/cannot be matched/);
    expect(await open(id)).toHaveLength(1);
    await sendBack({ dataset: d, import: id }, mended);
    expect(await open(id)).toEqual([]);
  });

  it.each([
    ["a comma", "2,5"],
    ["a point", "2.5"],
  ])("take a numeric cell as the number it is, where the file's decimals had %s", async (_, price) => {
    const d = m.newName();
    await apply({ name: d, columns: [{ name: "price", type: "decimal" }] });
    const { id } = await load(d, `code;price\nbad;x\n${lines(3, () => `ok;${price}`)}`);
    const sheet = await sheetOf({ dataset: d, import: id });
    sheet[1].splice(4, 2, 3.75, 1.234);
    const [child] = await sendBack({ dataset: d }, sheet);
    const [row] = await rows(d, { import: child.id });
    expect([row.code, Number(row.price)]).toEqual(["3.75", 1.234]);
  });

  it("keep text that looks like a workbook's escapes, there and back", async () => {
    const d = m.newName();
    await apply({ name: d, rules: notBelow(3) });
    const { id } = await load(d, "a_x0042_,n\n_x0041_,1\nb,5\n");
    const sheet = await sheetOf({ dataset: d, import: id });
    expect([sheet[0][4], sheet[1][4]]).toEqual(["a_x0042_", "_x0041_"]);
    sheet[1][5] = "4";
    await sendBack(
      { dataset: d },
      sheet.map((line) => line.map((cell) => cell.replaceAll("_x", "_x005F_x"))),
    );
    expect(await column(d, "a_x0042_")).toEqual(["b", "_x0041_"]);
  });

  it("of a whole dataset are listed by date, reason and column, paged, and replayed", async () => {
    const d = m.newName();
    const columns = [{ name: "n", type: "integer" }];
    await apply({ name: d, rules: notBelow(3), columns });
    const first = await load(d, "id,n\na,1\nb,x\nc,5\nd,2\n");
    const second = await load(d, '{"id":"e","n":0}\n{"id":"f","n":7}\n{"id":"g","n":8}\n{"id":"h",\n');
    const list = (more = {}) => m.api("GET /datasets/:dataset/rejects", { dataset: d, ...more });
    expect(await list({ size: 3 })).toMatchObject({
      total: 5,
      rejects: [
        { import: second.id, row: 1 },
        { import: second.id, row: 4 },
        { import: first.id, text: "a,1" },
      ],
      reasons: [{ value: "small", count: 3 }, { count: 1 }, { count: 1 }],
    });
    expect((await list({ size: 3, page: 2 })).rejects.map(({ text }) => text)).toEqual(["b,x", "d,2"]);
    const totals = [
      { reason: "small" },
      { column: "n" },
      { to: "2020-01-01" },
      { from: "2020-01-01" },
      { import: first.id },
    ];
    expect(await Promise.all(totals.map(async (filter) => (await list(filter)).total))).toEqual([3, 4, 0, 5, 3]);

    await apply({ name: d, columns });
    const { imports } = await m.api("POST /datasets/:dataset/rejects/replay", { dataset: d, reason: "small" });
    await finish(imports.at(-1).id);
    const sheet = await sheetOf({ dataset: d });
    sheet[1][6] = '{"id":"h","n":9}';
    sheet[2][5] = "4";
    await sendBack({ dataset: d }, sheet);
    expect([(await list()).total, (await column(d, "id")).sort().join("")]).toEqual([0, "abcdefgh"]);
  });
});
