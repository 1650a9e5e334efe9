import { LRUCache } from "lru-cache";
import { Output } from "@/lib/columns/output";
import { askedAs } from "@/lib/lookups/columns";
import { Rules } from "./apply-rules";
import { type Batch, NULL } from "./batch";
import { KnownAnswers, NOT_FOUND, UNFIT } from "./known-answers";
import type { LookupChannel, LookupPlan, Plan } from "./types";

/** Entries below every other, for a row with nothing to ask and for one that waits for its answer. */
const NO_VALUE = -(2 ** 20);
const WAITING = NO_VALUE - 1;

const remembered = new LRUCache<string, KnownAnswers>({
  max: 8,
  ttl: 20_000,
  ttlAutopurge: true,
  updateAgeOnGet: true,
});

function knownAnswers(plan: Plan, lookup: LookupPlan, { id }: LookupChannel): KnownAnswers {
  const key = `${id}:${lookup.index}`;
  let known = remembered.get(key);
  if (!known || known.full) remembered.set(key, (known = new KnownAnswers(plan, lookup)));
  return known;
}

/** Each row's entry among the known answers. The values that are new to this thread are asked in one message. */
async function entriesOf(
  plan: Plan,
  batch: Batch,
  lookup: LookupPlan,
  known: KnownAnswers,
  channel: LookupChannel,
): Promise<Int32Array> {
  const entries = new Int32Array(batch.count).fill(NO_VALUE);
  const fresh = new Map<string, number>();
  for (let row = 0; row < batch.count; row++) {
    const value = batch.dropped[row] ? null : batch.value(row, lookup.match);
    if (value === null) continue;
    let entry = known.entries.get(value) ?? fresh.get(value);
    if (entry === undefined) fresh.set(value, (entry = WAITING - fresh.size));
    entries[row] = entry;
  }
  if (fresh.size === 0) return entries;
  const values = [...fresh.keys()];
  const { columns, clock } = plan.layout;
  const answers = await channel.ask(
    lookup.index,
    values.map((value) => askedAs(columns[lookup.match]!, clock, value)),
  );
  const learnt = values.map((value, index) => known.learn(value, answers[index]!));
  return entries.map((entry) => (entry <= WAITING ? learnt[WAITING - entry]! : entry));
}

function rejectMisses({ layout }: Plan, batch: Batch, lookup: LookupPlan, entries: Int32Array): void {
  const match = layout.columns[lookup.match]!.name;
  for (let row = 0; row < batch.count; row++) {
    const entry = entries[row]!;
    if (entry >= 0 || batch.dropped[row]) continue;
    if (entry <= UNFIT && entry !== NO_VALUE) {
      const { name } = layout.columns[lookup.fills[UNFIT - entry]!]!;
      batch.reject(row, { cause: "lookup", reason: "the lookup's answer does not fit the column", column: name });
    } else if (lookup.rejectsMissing) {
      const reason = entry === NOT_FOUND ? "not found by the lookup" : "nothing to look up";
      batch.reject(row, { cause: "lookup", reason, column: match });
    }
  }
}

/** Writes the batch's lines anew, with the answers where NULL stood. A value that the file gave stays. */
function fillCells(batch: Batch, { fills }: LookupPlan, { cells, ends }: KnownAnswers, entries: Int32Array): void {
  const { offsets, stride } = batch;
  const source = batch.lines.bytes;
  const lines = new Output(batch.lines.length + batch.count * 16 * fills.length);
  const positions = new Int32Array(stride).fill(-1);
  fills.forEach((column, position) => (positions[column + 1] = position));
  let copied = 0;
  const copyUpTo = (end: number, room: number): void => {
    lines.reserve(end - copied + room);
    lines.bytes.set(new Uint8Array(source.buffer, source.byteOffset + copied, end - copied), lines.length);
    lines.length += end - copied;
  };
  for (let row = 0, slot = 0; row < batch.count; row++) {
    const entry = entries[row]!;
    for (let place = 0; place < stride; place++, slot++) {
      const start = offsets[slot]!;
      offsets[slot] = start - copied + lines.length;
      if (entry < 0 || positions[place]! < 0 || source[start] !== NULL[0]) continue;
      const cell = entry + positions[place]!;
      copyUpTo(start, ends[cell + 1]! - ends[cell]!);
      lines.copy(cells.bytes, ends[cell]!, ends[cell + 1]!);
      if (cells.bytes[ends[cell]!] !== NULL[0]) batch.filled[place - 1] = 1;
      copied = start + NULL.length;
    }
  }
  copyUpTo(batch.lines.length, 0);
  batch.lines = lines;
}

/** The middle stage: each lookup fills its columns, and the rules on those columns have their say. */
export async function lookUp(plan: Plan, batch: Batch, channel: LookupChannel): Promise<void> {
  for (const lookup of plan.lookups) {
    const known = knownAnswers(plan, lookup, channel);
    const entries = await entriesOf(plan, batch, lookup, known, channel);
    rejectMisses(plan, batch, lookup, entries);
    fillCells(batch, lookup, known, entries);
    const rules = new Rules(plan, lookup.index);
    for (let row = 0; rules.any && row < batch.count; row++) {
      const refusal = batch.dropped[row] ? null : rules.refusalOf(batch, row);
      if (refusal) batch.reject(row, refusal);
    }
  }
}
