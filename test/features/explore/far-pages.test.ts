import { beforeAll, expect, it } from "vitest";
import { buildCache } from "@/jobs/column-cache";
import { describeStores } from "../../support/stores";
import { ROWS } from "./fixtures";

const COUNT = 60_000;
/** Ties, empty cells, and texts that differ only by a NUL or a letter beyond ASCII. */
const words = ["", "a", "a\0", "é", "b".repeat(300)];
const items = Array.from({ length: COUNT }, (_, n) => ({
  n,
  at: `2026-0${1 + Math.floor((3 * n) / COUNT)}-01 10:00:00`,
  word: n % 3 ? `w${(n * 7919) % 1009}` : words[n % 5],
  amount: n % 2 ? ((n * 31) % 997) - 500 : null,
}));

describeStores("sorted pages far from both ends", (m) => {
  const dataset = "far_pages";
  beforeAll(async () => {
    await m.load(dataset, items.map((item) => JSON.stringify(item)).join("\n"), { file: "a.jsonl" });
    await buildCache(m.services, new AbortController().signal);
  });

  it.each(["word", "-word", "amount", "-amount"])("hold the right rows by %s", async (sort) => {
    const [name, sign] = [sort.replace("-", ""), sort.startsWith("-") ? -1 : 1];
    const isEmpty = (item) => Number(item[name] === null || item[name] === "");
    const compare = (a, b) => (a < b ? -1 : Number(a > b));
    const sorted = items.toSorted((a, b) => isEmpty(a) - isEmpty(b) || sign * compare(a[name], b[name]) || b.n - a.n);
    for (const page of [35, 86, 131]) {
      const { rows } = await m.api(ROWS, { dataset, sort, page, size: 350 });
      expect(rows.map((row) => Number(row.n))).toEqual(sorted.slice((page - 1) * 350, page * 350).map(({ n }) => n));
    }
  });
});
