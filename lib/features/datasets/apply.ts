import { parseExpressions, withRenamedReferences } from "@/lib/convert/compute/expressions";
import { completeDefinition, type Definition, type GivenDefinition } from "@/lib/core/dataset/definition";
import { sealDefinition } from "@/lib/core/dataset/secrets";
import { datasetLane, type Job } from "@/lib/runtime/jobs/job";
import type { Services } from "@/lib/runtime/services";
import { evaluator, readState } from "@/lib/store";
import { rejectNeedsTable, staysAttached } from "./attach/errors";
import { assertAttachable, settleAttached } from "./attach/settle";
import type { AttachedServices } from "./attached-source";
import { newlyExpired } from "./changes/change-dataset";
import { assertFormerNames, type ChangePlan, planChanges, withRenames } from "./changes/plan-changes";
import { withTypeEdits } from "./changes/type-edits";
import { checkDefinition } from "./check";
import {
  bindingLayout,
  createDataset,
  type Dataset,
  findDataset,
  isChanging,
  saveDefinition,
  saveEdit,
  versionOf,
} from "./datasets";
import { datasetNotFound, definitionChanged } from "./errors";
import { changeJob, unfinishedImports } from "./jobs";
import { confirmDataset, freeName, isAbandoned } from "./provisional";

/** Checks a definition against what is stored. `needsJob` says that it must wait for its turn among the imports. */
async function planDefinition(
  services: AttachedServices,
  known: Dataset,
  given: Definition,
): Promise<{ definition: Definition; needsJob: boolean }> {
  const { catalog, store } = services;
  // This is read before the layout, so that an import which ends in between shows in one of the two.
  const isImporting = (await catalog.job.count({ where: { ...unfinishedImports, dataset: known.name } })) > 0;
  const layout = await bindingLayout(store, known);
  if (layout) assertFormerNames(given, layout, known.definition);
  const {
    definition: planned,
    changes,
    newTime,
  }: ChangePlan = layout
    ? planChanges(await withTypeEdits(store, known, given, layout), layout)
    : { definition: withRenames(given, known.definition), changes: [] };
  const definition = withRenamedReferences(planned, await parseExpressions(evaluator, planned));
  await checkDefinition(services, definition, layout, changes);
  // A first import that is under way settles the columns, time, zone and key, so the definition has to wait for it.
  if (!layout) return { definition, needsJob: isImporting };
  const state = (await store.read(undefined, (session) => readState(session, known.name)))!;
  const expires = newlyExpired(state, known.definition, definition).length > 0;
  const changesRows = changes.length > 0 || newTime !== undefined;
  return { definition, needsJob: changesRows || state.shards.change !== undefined || expires };
}

/**
 * Stores a definition or, if stored rows have to change with it, queues the job that does both and returns that.
 * With `version`, it is an edit of that version, and is refused if there has been another since.
 */
export async function applyDefinition(
  services: AttachedServices & Services<"coordination" | "worker">,
  given: GivenDefinition,
  { yes, version, startedBy, signal }: { yes: boolean; version?: string; startedBy: string; signal?: AbortSignal },
): Promise<Job | undefined> {
  const { name } = given;
  await freeName(services, name);
  const behindAnother = await isChanging(services.catalog, name);
  const known = await findDataset(services.catalog, name);
  if (version !== undefined) {
    if (!known) throw datasetNotFound(name);
    if (behindAnother || versionOf(known) !== version) throw definitionChanged(name);
  }
  // An edit starts from the whole definition, so what it leaves out was cleared. An abandoned dataset counts as new.
  const keeps = version === undefined && !(await isAbandoned(services.catalog, name));
  const complete = completeDefinition(given, keeps ? known?.definition : undefined);
  const sealed = sealDefinition(complete, known?.definition, services.secrets.seal);
  const save = version === undefined ? saveDefinition : saveEdit;
  if (sealed.table) {
    if (known) await assertAttachable(services, known, sealed.table);
    const { definition, layout } = await settleAttached(services, sealed, sealed.table, signal);
    await checkDefinition(services, definition, layout);
    await save(services, known ?? (await createDataset(services, definition)), definition);
    return void (await confirmDataset(services.catalog, name));
  }
  if (known?.definition.table) throw staysAttached(name);
  if (sealed.onDuplicate === "reject") throw rejectNeedsTable();
  if (!known) {
    await checkDefinition(services, sealed, null);
    return void (await saveDefinition(services, await createDataset(services, sealed), sealed));
  }

  const { definition, needsJob } = await planDefinition(services, known, sealed);
  await confirmDataset(services.catalog, name);
  if (needsJob || behindAnother) {
    // The job ahead may change the time, so one that was left out is filled in when this job runs.
    const time = given.time === undefined && behindAnother ? undefined : definition.time;
    const input = { definition: { ...definition, time }, yes };
    return changeJob.enqueue(services, { lane: datasetLane(name), dataset: name, startedBy, input });
  }
  return void (await save(services, known, definition));
}
