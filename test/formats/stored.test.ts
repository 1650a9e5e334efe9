import { stringify } from "csv-stringify/sync";
import { expect, it } from "vitest";
import { printValue } from "@/lib/core/values/print";
import { bindingLayout, getDataset } from "@/lib/features/datasets/datasets";
import { describeStores } from "../support/stores";
import { load, repeat } from "./load";

describeStores("what was read", (m) => {
  async function stored(dataset: string) {
    const { columns, clock } = (await bindingLayout(m.services.store, await getDataset(m.services.catalog, dataset)))!;
    const rows = await m.query(`SELECT * FROM ${dataset} ORDER BY _import, _row`);
    return rows.map((row) => columns.map((column) => printValue(column, clock, row[column.name])));
  }

  it("comes back from the database unchanged, at the edges of each type", async () => {
    const file = stringify(
      [
        ["text", "integer", "decimal", "float", "boolean", "date", "timestamp"],
        [
          "NULL",
          "-9223372036854775808",
          "-12345678.123456789012345678901234567890",
          "1.7976931348623157e+308",
          "true",
          "1000-01-01",
          "1900-01-01 00:00:00",
        ],
        [
          '\\N\t"\r\n\\',
          "9223372036854775807",
          "0.000000000000000000000000000001",
          "-2.5e-280",
          "false",
          "9999-12-31",
          "9999-12-31 23:59:59.999999",
        ],
        [" \ufeff🙂,", "", "", "", "", "", "1988-07-01 12:00:00.001"],
        ["\ufeffat the start", "", "", "", "", "", ""],
      ],
      { quoted_string: true },
    );
    const dataset = m.newName();
    const expected = await load(file, { definition: { zone: "Asia/Shanghai" } });
    expect(expected.types).toEqual(expected.names);
    expect(await m.load(dataset, file, { zone: "Asia/Shanghai" })).toMatchObject({
      state: "done",
      counts: { inserted: 4 },
    });
    expect(await stored(dataset)).toEqual(expected.rows);
    expect(expected.rows.at(-1)[0]).toBe("\ufeffat the start");
  });

  it("is stored under any header", async () => {
    const headers = [
      "İ",
      "i",
      "ı",
      "I",
      "ß",
      "SS",
      "ẞ",
      "é",
      "E",
      "ſ",
      "s",
      "ａ",
      "a",
      "rowid",
      "DB_ROW_ID",
      "select",
      "?",
      "$1",
      "a\0b",
      "x'y\"z`",
      "长".repeat(70),
      "长".repeat(71),
      "constructor",
      "__proto__",
      "1",
      "*",
    ];
    const cells = headers.map((_, i) => `v${i}`);
    const dataset = m.newName();
    expect(await m.load(dataset, stringify([headers, cells]), { encoding: "utf-8", header: true })).toMatchObject({
      state: "done",
    });
    expect(await stored(dataset)).toEqual([cells]);
  });

  it("keeps its values as columns widen from file to file", async () => {
    const dataset = m.newName();
    for (const line of ["1,1,", "9223372036854775807,2,", "0.125,007,2026-03-01", "1.00001,8,"])
      await m.load(dataset, `a,b,c\n${line}\n`);
    expect(await stored(dataset)).toEqual([
      ["1.00000", "1", null],
      ["9223372036854775807.00000", "2", null],
      ["0.12500", "007", "2026-03-01"],
      ["1.00001", "8", null],
    ]);
  });

  it("gets its time column from the first file that has rows", async () => {
    const dataset = m.newName();
    await m.load(dataset, "at,n\n");
    await m.load(dataset, "at,n\n2026-03-01 10:00,1\n");
    expect(await m.query(`SELECT COUNT(*) AS n FROM ${dataset}_2026_03`)).toEqual([{ n: "1" }]);
  });

  it.each([
    [900, "12"],
    [300, "a few words"],
    [900, "x".repeat(40)],
  ])("of %i columns is stored whole, or refused for its width", async (width, cell) => {
    const dataset = m.newName();
    const cells = Array(width).fill(cell);
    const { state, error } = await m.load(dataset, `${repeat(width, (i) => `c${i},`)}\n${cells}\n`);
    if (state === "done") expect(await stored(dataset)).toEqual([cells]);
    // MariaDB counts the bytes that a row has; MySQL counts 40 for each text column, so it takes under 200.
    else
      expect([
        m.store,
        cell.length > (m.services.store.engine.description.startsWith("MySQL") ? 2 : 11),
        error.code,
      ]).toEqual(["mysql", true, "ROW_TOO_WIDE"]);
  });
});
