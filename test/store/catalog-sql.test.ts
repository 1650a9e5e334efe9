import { expect, it } from "vitest";
import { insertSourceFiles } from "@/lib/store";
import { describeStores } from "../support/stores";

describeStores("an inbox's rows", (m) => {
  it("come back from the catalog as they were inserted", async () => {
    const { catalog } = m.services;
    const files = ["三月 '订单'?.csv", "a\\b😀", "2026-03-01T09:05:00Z", "007"].map((name, index) => ({
      id: String(index),
      sourceId: 1,
      raw: Buffer.from(name).toString("base64"),
      name,
      size: 2 ** 40 + index,
      modifiedMs: 1_772_355_900_123.4568,
      sinceMs: -1,
      replacement: index % 2 === 0,
      state: "ready",
      importIds: null,
      problem: null,
    }));
    await insertSourceFiles(catalog, files);
    expect(await catalog.sourceFile.findMany({ orderBy: { id: "asc" } })).toEqual(files);
  });
});
