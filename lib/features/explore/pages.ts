import { z } from "zod";
import { rowNotNamed } from "@/lib/core/query/errors";
import { compareKeys, type Key } from "@/lib/core/query/key-range";
import { type Page, pageSchema, rowIdsSchema, rowSchema } from "@/lib/core/query/replies";
import { readSort } from "@/lib/core/query/sort";
import { MAX_PAGE_SIZE, orders } from "@/lib/core/query/types";
import { defineUseCase } from "@/lib/runtime/use-case";
import { countBeforeId } from "@/lib/store";
import { countsOf, readyCountsOf, scansOf } from "./read/counting";
import { onRecentSnapshot } from "./read/current";
import { defaultOrder, type PageRows, readFirst, readSpan } from "./read/read-range";
import { readLimited } from "./read/reads";
import { readSortedSpan } from "./read/sorted-page";
import { cachedSourceOf } from "./read/via-cache";
import { periodOf, selectFrom, type Selection, selectionSchema, withSelection } from "./selection";

const NEIGHBOURS = 5;

const orderedSchema = selectionSchema.extend({
  order: z.enum(orders).optional().describe("By default newest first; without a time column, file order"),
});

export const sortedSchema = orderedSchema.extend({
  sort: z
    .string()
    .optional()
    .describe("A column, with - before it to descend. Empty cells come last; `order` settles ties"),
});

export const readPage = defineUseCase({
  summary: "One page of a dataset's rows, with the exact total",
  role: "viewer",
  input: sortedSchema.extend({
    page: z.int().min(1).default(1),
    size: z.int().min(1).max(MAX_PAGE_SIZE).default(50),
    total: z.enum(["exact", "ifReady"]).default("exact").describe("With ifReady, page 1 does not wait for its total"),
  }),
  output: pageSchema,
  async run(input, context) {
    const { page, size } = input;
    async function read(selection: Selection): Promise<Page> {
      const { layout, publishNo } = selection.snapshot;
      const order = input.order ?? defaultOrder(selection);
      const wouldWait = input.total === "ifReady" && page === 1 && !(await readyCountsOf(selection));
      // The cache counts a rare word sooner than MySQL finds its first rows.
      const mayHurry = wouldWait && !(await cachedSourceOf(selection, { scans: scansOf(selection) }));
      const sort = input.sort ? readSort(layout.columns, input.sort, order) : undefined;
      const span = { order, offset: (page - 1) * size, limit: size };
      const sorted = (total?: number) => sort && readSortedSpan(selection, sort, { ...span, total });
      const first = mayHurry ? await (sorted() ?? readFirst(selection, order, size)) : undefined;
      const counts = first ? undefined : await countsOf(selection);
      const rows = first ?? (await (sorted(counts!.total) ?? readSpan(selection, counts!, span)));
      const columns = layout.columns.map(({ name, label, type }) => ({ name, label, type }));
      return { total: counts?.total ?? null, page, size, columns, ...rows, publish: publishNo };
    }
    // A filter or a sort takes too long to risk doing twice.
    const recent =
      input.where || input.sort || input.import !== undefined
        ? undefined
        : await onRecentSnapshot(context.services.store, input, context.signal, async (snapshot) =>
            read(selectFrom(snapshot, input, context)),
          );
    return recent ?? withSelection(input, context, read, { total: 0, page, size, columns: [], rows: [], publish: 0 });
  },
});

/** How many of a selection's rows come before a key, oldest first. */
async function rowsBefore(selection: Selection, key: Key): Promise<number> {
  const { from, to } = selection.bounds;
  if (from && compareKeys(key, from) <= 0) return 0;
  return (await countsOf({ ...selection, bounds: { from, to: to && compareKeys(to, key) < 0 ? to : key } })).total;
}

export const findPosition = defineUseCase({
  summary: "The offset at which the rows reach a time",
  role: "viewer",
  input: orderedSchema.extend({ time: z.string().max(100) }),
  output: z.object({ offset: z.int() }),
  run(input, context) {
    async function find(selection: Selection): Promise<{ offset: number }> {
      const { start, end } = periodOf(selection.snapshot, "time", input.time);
      if (input.order === "asc") return { offset: await rowsBefore(selection, [start]) };
      return { offset: (await countsOf(selection)).total - (await rowsBefore(selection, [end])) };
    }
    return withSelection(input, context, find, { offset: 0 });
  },
});

interface RowAddress {
  time: string;
  import?: number;
  row?: number;
  id?: string;
}

function rowsBeforeRow(selection: Selection, address: RowAddress): Promise<number> {
  const { snapshot } = selection;
  if (address.import === undefined || address.row === undefined) throw rowNotNamed(["import", "row"]);
  const time = snapshot.layout.time === null ? [] : [periodOf(snapshot, "time", address.time).start];
  return rowsBefore(selection, [...time, BigInt(address.import), BigInt(address.row)]);
}

async function rowsBeforeId(selection: Selection, { time, id }: RowAddress): Promise<number> {
  const { snapshot } = selection;
  if (id === undefined) throw rowNotNamed(["id"]);
  const start = snapshot.layout.time !== null && time ? periodOf(snapshot, "time", time).start : undefined;
  // Rows without a time are all in the first shard.
  const [scan] = scansOf(
    start === undefined ? selection : { ...selection, bounds: { from: [start], to: [start + 1n] } },
  );
  const amongEqual = scan ? await readLimited(selection, "first", (session) => countBeforeId(session, scan, id)) : 0;
  return amongEqual + (start === undefined ? 0 : await rowsBefore(selection, [start]));
}

export const readNeighbours = defineUseCase({
  summary: "A row with the rows before and after it",
  role: "viewer",
  input: orderedSchema.pick({ dataset: true, at: true, fresh: true, order: true }).extend({
    time: z.string().max(100).default("").describe("The row's time, as a page gives it"),
    import: z
      .int()
      .min(0)
      .max(2 ** 31)
      .optional(),
    row: z
      .int()
      .min(0)
      .max(2 ** 32)
      .optional(),
    id: z.string().max(100).optional().describe("In attached tables, in place of import and row: one of a page's ids"),
  }),
  output: z.object({
    offset: z.int().describe("Where the first of them stands among all the dataset's rows"),
    rows: z.array(rowSchema),
    ids: rowIdsSchema,
  }),
  run({ dataset, at, fresh, ...input }, context) {
    async function read(selection: Selection): Promise<{ offset: number } & PageRows> {
      const order = input.order ?? defaultOrder(selection);
      const counts = await countsOf(selection);
      const before = await (selection.snapshot.live ? rowsBeforeId : rowsBeforeRow)(selection, input);
      const middle = order === "asc" ? before : counts.total - 1 - before;
      const offset = Math.max(middle - NEIGHBOURS, 0);
      const rows = await readSpan(selection, counts, { order, offset, limit: middle + NEIGHBOURS + 1 - offset });
      return { offset, ...rows };
    }
    return withSelection({ dataset, at, fresh }, context, read, { offset: 0, rows: [] });
  },
});
