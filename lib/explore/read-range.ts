import { printValue, type Value } from "@/lib/columns/print";
import { readRows, type Scan, type Window } from "@/lib/store/query/scan";
import { type Field, IMPORT_FIELD, ROW_FIELD } from "./columns";
import { scansOf } from "./counting";
import { isBusy, pieceRows, piecesOf } from "./pieces";
import { planSlices, type Share, type Slice, Tally } from "./plan";
import { readInLane } from "./reading-room";
import type { Selection } from "./selection";
import type { Cell, Order, Row } from "./types";

/** Some consecutive rows of a selection, counted in the given order. */
export interface Span {
  order: Order;
  offset: number;
  limit: number;
}

export function defaultOrder({ snapshot }: Selection): Order {
  return snapshot.layout.time === null ? "asc" : "desc";
}

/** The queries that read a span, in its order. Their `skip` still counts from the oldest row. */
export async function slicesOf(selection: Selection, tally: Tally, { order, offset, limit }: Span): Promise<Slice[]> {
  const take = Math.min(limit, tally.total - offset);
  if (take <= 0) return [];
  const shares = tally.shares(order === "asc" ? offset : tally.total - offset - take, take);
  const finer = shares.some(({ part }) => isBusy(part))
    ? (await Promise.all(shares.map((share) => refine(selection, share)))).flat()
    : shares;
  const slices = planSlices(finer, isBusy);
  return order === "asc" ? slices : slices.reverse();
}

async function refine(selection: Selection, share: Share): Promise<Share[]> {
  const { part, skip, take } = share;
  // A filter's marks cost a scan, which the rows at either end of a part can do without.
  const isNearAnEnd = selection.filter && Math.min(skip, part.rows - skip - take) < pieceRows(part);
  return isBusy(part) && !isNearAnEnd ? new Tally(await piecesOf(selection, part)).shares(skip, take) : [share];
}

export function windowOf({ rows, skip, take }: Slice, order: Order): Window {
  const descending = order === "desc";
  return {
    descending,
    among: rows,
    limit: take === rows ? undefined : { skip: descending ? rows - skip - take : skip, take },
  };
}

export function scanOf({ snapshot, filter }: Selection, { month, ranges }: Slice): Scan {
  return { snapshot, filter, month, ranges };
}

/** Prints the values in place. */
export function printRows({ snapshot }: Selection, fields: readonly Field[], rows: Value[][]): Cell[][] {
  for (const row of rows) {
    for (let index = 0; index < fields.length; index++) {
      row[index] = printValue(fields[index]!, snapshot.layout.clock, row[index] as Value);
    }
  }
  return rows;
}

const pageFields = ({ snapshot }: Selection): Field[] => [...snapshot.layout.columns, IMPORT_FIELD, ROW_FIELD];

function pageRows(selection: Selection, values: Value[][]): Row[] {
  const fields = pageFields(selection);
  return printRows(selection, fields, values).map((cells) => {
    const row = Object.fromEntries(fields.map(({ name }, index) => [name, cells[index]]));
    return Object.assign(row, { _import: Number(row._import), _row: Number(row._row) }) as Row;
  });
}

export async function readSpan(selection: Selection, tally: Tally, span: Span): Promise<Row[]> {
  const slices = await slicesOf(selection, tally, span);
  const values = await selection.store.read(selection.signal, async (session) => {
    const read: Value[][] = [];
    for (const slice of slices) {
      const nearerEnd = slice.skip <= slice.rows - slice.skip - slice.take ? "asc" : "desc";
      const rows = await readRows(session, scanOf(selection, slice), pageFields(selection), windowOf(slice, nearerEnd));
      read.push(...(nearerEnd === span.order ? rows : rows.reverse()));
    }
    return read;
  });
  return pageRows(selection, values);
}

/** The first rows of a selection that has not been counted: shard after shard, until there are enough. */
export async function readFirst(selection: Selection, order: Order, limit: number): Promise<Row[]> {
  const scans = scansOf(selection);
  const read: Value[][] = [];
  for (const scan of order === "asc" ? scans : scans.reverse()) {
    const window = { descending: order === "desc", limit: { skip: 0, take: limit - read.length } };
    read.push(
      ...(await readInLane(selection, "first", (session) => readRows(session, scan, pageFields(selection), window))),
    );
    if (read.length === limit) break;
  }
  return pageRows(selection, read);
}
