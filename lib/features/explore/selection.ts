import { z } from "zod";
import { type Layout, timeColumn, UNTIMED_MONTH } from "@/lib/core/dataset/layout";
import { type Filter, readFilter } from "@/lib/core/filter/bind";
import { noTimeColumn, rangeBackwards, rowsChanged, unknownColumn, unreadableTime } from "@/lib/core/query/errors";
import { IMPORT_FIELD } from "@/lib/core/query/fields";
import type { KeyRange } from "@/lib/core/query/key-range";
import { FIRST_TIME, type Period, readPeriodFor } from "@/lib/core/query/period";
import { isOpenAttached, readAttached } from "@/lib/features/datasets/attached-source";
import { columnCacheOf } from "@/lib/features/datasets/column-cache";
import { getDataset } from "@/lib/features/datasets/datasets";
import type { CallContext } from "@/lib/runtime/use-case";
import type { AttachedRead, AttachedRows, ColumnCache, RowSource, Snapshot, Store } from "@/lib/store";
import { currentSnapshot, isUnchanged } from "./read/current";

const TRIES = 3;

export const selectionSchema = z.object({
  dataset: z.string(),
  from: z.string().max(100).optional().describe("A date or time, in the dataset's zone unless it has an offset"),
  to: z.string().max(100).optional().describe("The same; all of the day, minute or second that it names is included"),
  where: z.string().optional().describe("A filter, such as level:ERROR status:>=500"),
  import: z
    .int()
    .min(0)
    .max(2 ** 31)
    .optional()
    .describe("Only the rows of this import"),
  at: z.int().min(0).optional().describe("A publish number; later imports and inserts are left out"),
  fresh: z.boolean().optional().describe("Count attached tables again first, to see every change at once"),
});

export type SelectionInput = z.output<typeof selectionSchema>;

/** The rows that a request is about, at one publish number. */
export interface Selection {
  store: Store;
  signal: AbortSignal;
  snapshot: RowSource;
  bounds: Partial<KeyRange>;
  filter: Filter | null;
  /** May hold a copy of the rows that is faster to scan. */
  cache?: ColumnCache;
  /** The work is not done again if it finds that the rows have changed. */
  isLastTry?: boolean;
}

export function periodOf(
  { layout, name }: Pick<RowSource, "layout" | "name">,
  parameter: string,
  text: string,
): Period {
  const time = timeColumn(layout);
  if (!time) throw noTimeColumn(name);
  const period = readPeriodFor(time, text, layout.clock);
  if (!period) throw unreadableTime(parameter, text);
  return period;
}

function boundsOf(layout: Layout, { dataset: name, from, to }: SelectionInput): Partial<KeyRange> {
  const start = from?.trim() ? periodOf({ layout, name }, "from", from).start : undefined;
  const end = to?.trim() ? periodOf({ layout, name }, "to", to).end : undefined;
  if (start !== undefined && end !== undefined && start >= end) throw rangeBackwards(from!, to!);
  return { from: start === undefined ? undefined : [start], to: end === undefined ? undefined : [end] };
}

/** Undefined for a dataset that exists and has published nothing yet. Of attached tables, those `needed` are counted. */
export async function sourceOf(
  { dataset: name, at, fresh }: SelectionInput,
  { services, signal }: CallContext,
  needed: AttachedRead["needed"],
): Promise<Snapshot | AttachedRows | undefined> {
  const own = (): Promise<Snapshot | undefined> => currentSnapshot(services.store, name, at, signal);
  // Each kind of dataset is found with one query, by asking first where it was found last.
  const wasAttached = isOpenAttached(services, name);
  const snapshot = wasAttached ? undefined : await own();
  if (snapshot) return snapshot;
  const dataset = await getDataset(services.catalog, name);
  if (!dataset.definition.table) return wasAttached ? own() : undefined;
  return readAttached(services, dataset, { signal, at, fresh, needed });
}

export async function select(input: SelectionInput, context: CallContext): Promise<Selection | undefined> {
  const snapshot = await sourceOf(input, context, (layout) => boundsOf(layout, input));
  return snapshot && selectFrom(snapshot, input, context);
}

export function selectFrom(snapshot: RowSource, input: SelectionInput, context: CallContext): Selection {
  const { store, layout, live } = snapshot;
  const bounds = boundsOf(layout, input);
  const filter = readFilter(input.where ?? "", layout);
  const selection = { store, signal: context.signal, snapshot, bounds, filter, cache: columnCacheOf(context.services) };
  if (live && input.import !== undefined) throw unknownColumn(IMPORT_FIELD.name, layout.columns);
  const dated = bounds.to ? withTime(selection) : selection;
  return input.import === undefined
    ? dated
    : narrowed(dated, { kind: "compare", column: IMPORT_FIELD, operator: "=", value: String(input.import) });
}

/** Leaves out the rows that have no time. They come first, but lie in no period. */
export function withTime(selection: Selection): Selection {
  const { snapshot, bounds } = selection;
  const hasUntimed = snapshot.shards[0]?.month === UNTIMED_MONTH;
  return hasUntimed && !bounds.from ? { ...selection, bounds: { ...bounds, from: [FIRST_TIME] } } : selection;
}

export function narrowed(selection: Selection, by: Filter): Selection {
  return { ...selection, filter: selection.filter ? { kind: "and", parts: [selection.filter, by] } : by };
}

/** Answers from one state of the dataset: if rows change meanwhile, the work is done again. */
export async function withSelection<T>(
  input: SelectionInput,
  context: CallContext,
  work: (selection: Selection) => Promise<T>,
  empty: T,
): Promise<T> {
  for (let tries = 0; tries < TRIES; tries++) {
    const selection = await select(input, context);
    if (!selection) return empty;
    const answer = work({ ...selection, isLastTry: tries === TRIES - 1 });
    // A table that was dropped or altered meanwhile fails the query, which is a reason to try again too.
    const failure = await answer.then(
      () => undefined,
      (error: unknown) => error,
    );
    if (await isUnchanged(selection, failure)) return answer;
  }
  throw rowsChanged(input.dataset);
}
