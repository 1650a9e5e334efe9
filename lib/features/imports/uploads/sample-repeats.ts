// The import's guard against repeated records compares rows that it has loaded. A preview has only a sample to go by.
import { bucketsOf, keptRows } from "@/lib/convert/encode/gather";
import type { TableSample } from "@/lib/convert/table/types";
import { type AttachedServices, tableServerUrl } from "@/lib/features/datasets/attached-source";
import { connectForWriting, findEqualRows, findStoredSamples, type IncomingRecord } from "@/lib/store";
import { repeatsEarlier } from "../errors";
import { loadOf } from "../loads";
import type { IncomingFile } from "../run/same-records";
import { comparedColumns, MIN_CONTAINED_SHARE } from "../run/repeats";
import { repeatsRows } from "../tables/errors";
import { fewOf } from "../tables/repeats";
import type { Sample } from "./sample";

const FIRST_RECORDS = 16;
const SPREAD_RECORDS = 64;

/** `index` counts the sample's records. Those that are `spread` stand for all of it, and the others for its start. */
type Picked = IncomingRecord & { index: number; spread: boolean };

function pickRecords({ plan: { layout }, batches }: Sample): Picked[] {
  const kept = batches.map(keptRows);
  const step = Math.ceil(kept.reduce((sum, rows) => sum + rows.length, 0) / SPREAD_RECORDS);
  const picked: Picked[] = [];
  let index = 0;
  for (const [i, batch] of batches.entries()) {
    const buckets = bucketsOf(batch, layout, 0);
    for (const row of kept[i]!) {
      const spread = index % step === 0;
      if (spread || index < FIRST_RECORDS) {
        const values = Object.fromEntries(layout.columns.map(({ name }, column) => [name, batch.value(row, column)]));
        picked.push({ index, spread, values, bucket: buckets[row]! });
      }
      index++;
    }
  }
  return picked;
}

/** Refuses a sample that is mostly stored already, or that begins with the records of an earlier import. */
export async function assertSampleIsNew({ options, writer }: IncomingFile, sample: Sample): Promise<void> {
  const { state } = writer;
  const { layout } = sample.plan;
  // While columns change, the tables match neither layout.
  if (!state.layout || layout.key.length > 0 || state.shards.change || state.shards.altering) return;
  const compared = comparedColumns(state.layout, sample.plan);
  const columns = layout.columns.filter(({ name }) => compared.includes(name));
  const records = pickRecords(sample);
  if (columns.length === 0 || records.length === 0) return;
  const search = { state, layout, columns, records, except: options.replaces };
  const holders = await writer.read((session) => findEqualRows(session, search));
  const holderId = holders.find((id) => id !== undefined);
  const earlier = holderId === undefined ? undefined : await loadOf(writer, holderId);
  if (!earlier?.outcome) return;
  const shareStored = (counts: (record: Picked) => boolean): number =>
    records.filter((record, i) => counts(record) && holders[i] !== undefined).length / records.filter(counts).length;
  const { inserted } = earlier.outcome.result.counts;
  const beginsWithIt = holders[0] !== undefined && shareStored(({ index }) => index < inserted) >= MIN_CONTAINED_SHARE;
  if (beginsWithIt || shareStored(({ spread }) => spread) > 0.5) throw repeatsEarlier(earlier.id, earlier.fileName);
}

/** The same for attached tables. There are `samples` only if the file fills no unique key. */
export async function assertTableSampleIsNew(
  services: AttachedServices,
  { definition }: IncomingFile,
  samples: TableSample[],
  signal: AbortSignal,
): Promise<void> {
  if (samples.length === 0) return;
  const few = fewOf(samples);
  const connection = await connectForWriting(tableServerUrl(services, definition.table!), signal);
  const stored = await findStoredSamples(connection.session, few).finally(() => connection.close());
  if (stored.length > few.length / 2) throw repeatsRows(stored[0]!.table, undefined);
}
