import type { Definition } from "@/lib/core/dataset/definition";
import type { Column } from "@/lib/core/dataset/layout";
import type { Wording } from "@/lib/core/errors";
import type { JobContext, JobEnd } from "@/lib/runtime/jobs/job";
import {
  changeTime,
  clearUnpublished,
  type ColumnSwap,
  countValues,
  finishChange,
  matchIndexes,
  readSnapshot,
  reshape,
  swapColumns,
  type Writer,
} from "@/lib/store";
import { checkDefinition } from "../check";
import { bindingLayout, openDataset, saveDefinition } from "../datasets";
import { dependantsOfColumns } from "../dependants";
import type { Unconfirmed } from "../jobs";
import { applyRetention, expiredMonths } from "../retention";
import { columnLost, monthsLost } from "./errors";
import { assertAllHaveTime, effectsOfNewTime } from "./new-time";
import { assertFormerNames, type ChangePlan, type ColumnChange, planChanges, renamedLayout } from "./plan-changes";
import { renameInViews } from "./rename-in-views";
import { fillCopy, lossesOf, planRetyping, type Retyping } from "./retype";

/** The months that expire under this definition, but not under the one before. */
export function newlyExpired(state: Writer["state"], before: Definition, after: Definition): string[] {
  const anyway = expiredMonths(state, before.retainMonths);
  return expiredMonths(state, after.retainMonths).filter((month) => !anyway.includes(month));
}

async function effectsOf(
  writer: Writer,
  before: Definition,
  { definition, changes, newTime }: ChangePlan,
  retypings: Retyping[],
): Promise<Wording[]> {
  const snapshot = (await readSnapshot(writer.store, writer.state.name, { signal: writer.signal }))!;
  const effects: Wording[] = [];
  for (const { stored } of changes.filter(({ name }) => name === null)) {
    const values = await writer.read((session) => countValues(session, snapshot, stored));
    if (values > 0) effects.push(columnLost(stored.name, values));
  }
  for (const retyping of retypings) effects.push(...(await lossesOf(writer, retyping)));
  if (newTime !== undefined) return [...effects, ...effectsOfNewTime(snapshot, definition)];
  const months = newlyExpired(writer.state, before, definition);
  const shards = snapshot.shards.filter(({ month }) => months.includes(month));
  return shards.length > 0 ? [...effects, monthsLost(shards)] : effects;
}

/** Retyped columns are first copied beside the old ones, which costs nothing but time if it is cut short. */
async function changeColumns(
  { report }: JobContext,
  writer: Writer,
  changes: ColumnChange[],
  retypings: Retyping[],
): Promise<void> {
  const published = writer.state.layout!;
  // Users' column names are trimmed, so a name with a leading space cannot clash with one.
  const copies = retypings.map(({ type }, index): Column => ({
    ...type,
    name: ` copy ${index}`,
    label: "",
    guessed: false,
  }));
  await reshape(writer, { ...published, columns: [...published.columns, ...copies] });
  const { total } = (await readSnapshot(writer.store, writer.state.name, { signal: writer.signal }))!;
  const progress = { done: 0, total: total * copies.length };
  const advance = (rows: number): void => void (progress.done = Math.min(progress.done + rows, progress.total));
  report(progress);
  for (const [index, retyping] of retypings.entries()) {
    await fillCopy(writer, retyping, copies[index]!, advance);
  }

  const copyOf = (column: Column): number => retypings.findIndex(({ stored }) => stored.name === column.name);
  const columns = published.columns.map((column): Column => {
    const retyping = retypings[copyOf(column)];
    const { name, label, from, unfilled } = column;
    return retyping
      ? { ...retyping.type, name, label, from, unfilled, guessed: false, currency: retyping.spelling.currency }
      : column;
  });
  const steps = changes.flatMap(({ stored, name, type }): ColumnSwap["steps"] => {
    if (name === null) return [{ drop: stored.name }];
    if (type) return [{ drop: stored.name, rename: copies[copyOf(stored)]!.name, to: name }];
    return name === stored.name ? [] : [{ rename: stored.name, to: name }];
  });
  await swapColumns(writer, { layout: renamedLayout({ ...published, columns }, changes), steps });
}

async function storeByTime({ report }: JobContext, writer: Writer, time: string | null): Promise<void> {
  const { total } = (await readSnapshot(writer.store, writer.state.name, { signal: writer.signal }))!;
  const progress = { done: 0, total };
  report(progress);
  await changeTime(writer, time, (rows) => void (progress.done = Math.min(progress.done + rows, total)));
}

/** Brings a dataset's rows in line with a new definition, and then stores it. Cut short anywhere, it can be run again. */
export async function changeDataset(
  context: JobContext,
  given: Definition,
  yes: boolean,
): Promise<JobEnd<Unconfirmed> | void> {
  const { dataset, writer } = await openDataset(context);
  await finishChange(writer);
  const layout = await bindingLayout(context.services.store, dataset);
  if (!layout) return saveDefinition(context.services, dataset, given);

  assertFormerNames(given, layout, dataset.definition);
  const plan = planChanges(given, layout);
  // Imports that ran while this job waited may have settled columns that the definition does not suit.
  await checkDefinition(context.services, plan.definition, layout, plan.changes);
  const changesTime = plan.newTime !== undefined;
  if (plan.changes.length > 0 || changesTime) await clearUnpublished(writer);
  const retypings: Retyping[] = [];
  for (const change of plan.changes) {
    if (change.type) retypings.push(await planRetyping(writer, plan.definition, change, change.type));
  }
  if (plan.newTime) await assertAllHaveTime(writer, plan.newTime, retypings);
  // Key columns are checked even with `yes`, because no confirmation allows a key to change.
  const checked = retypings.filter(({ stored }) => !yes || writer.state.layout!.key.includes(stored.name));
  const effects = await effectsOf(writer, dataset.definition, plan, checked);
  effects.push(...(await dependantsOfColumns(context.services.catalog, dataset.name, layout, plan.changes)));
  if (effects.length > 0 && !yes) return { state: "skipped", result: { effects } };

  if (plan.changes.length > 0 && changesTime) await writer.recordShards({ partlyChangedBy: context.job.id });
  if (plan.changes.length > 0) await changeColumns(context, writer, plan.changes, retypings);
  // Both lists are needed: only the plan has renames implied by `from`, and on a rerun only `given` has the old names.
  await renameInViews(context.services.catalog, dataset.id, [...given.columns, ...plan.definition.columns]);
  if (changesTime) {
    // Should the change of time fail, the stored definition must still describe the columns as they are now.
    const { time } = writer.state.layout!;
    if (writer.state.shards.partlyChangedBy === context.job.id)
      await saveDefinition(context.services, dataset, {
        ...plan.definition,
        time,
        retainMonths: dataset.definition.retainMonths,
      });
    await storeByTime(context, writer, plan.definition.time ?? null);
  }
  await saveDefinition(context.services, dataset, plan.definition);
  await matchIndexes(writer, writer.state.shards.months);
  await applyRetention(writer, plan.definition.retainMonths);
}
