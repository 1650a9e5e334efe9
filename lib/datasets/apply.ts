import { checkAfterImport } from "@/lib/after-import/check";
import { datasetLane, type Job, unfinishedStates } from "@/lib/jobs/job";
import { enqueue } from "@/lib/jobs/queue";
import { checkLookups } from "@/lib/lookups/order";
import { sealLookups } from "@/lib/lookups/secrets";
import type { Services } from "@/lib/services";
import { readState } from "@/lib/store/snapshot";
import { type ChangeInput, newlyExpired } from "./changes/change-dataset";
import { retentionNeedsTime } from "./changes/errors";
import { planChanges } from "./changes/plan-changes";
import { bindingLayout, createDataset, findDataset, saveDefinition } from "./datasets";
import type { Definition } from "./definition";

/** Stores a definition or, if stored rows have to change with it, queues the job that does both and returns that. */
export async function applyDefinition(
  services: Services,
  given: Definition,
  { yes, startedBy }: { yes: boolean; startedBy: string },
): Promise<Job | undefined> {
  checkLookups(given);
  checkAfterImport(services, given.afterImport);
  const { name } = given;
  const known = await findDataset(services, name);
  const sealed = {
    ...given,
    lookups: sealLookups(given.lookups, known?.definition.lookups ?? [], services.secrets.seal),
  };
  const layout = known && (await bindingLayout(services, known));
  if (given.retainMonths !== null && (layout ? layout.time : given.time) === null) throw retentionNeedsTime();
  if (!known || !layout)
    return void (await saveDefinition(services, known ?? (await createDataset(services, sealed)), sealed));

  const { definition, changes } = planChanges(sealed, layout);
  const state = (await services.store.read(undefined, (session) => readState(session, name)))!;
  const job = { kind: "change", lane: datasetLane(name), dataset: name };
  // Stored at once, it would be overwritten by an earlier one that is still on its way.
  const behindAnother = (await services.catalog.job.count({ where: { ...job, state: { in: unfinishedStates } } })) > 0;
  if (
    changes.length > 0 ||
    state.shards.change ||
    behindAnother ||
    newlyExpired(state, known.definition, definition).length > 0
  ) {
    return enqueue(services, { ...job, startedBy, input: { definition, yes } satisfies ChangeInput });
  }
  return void (await saveDefinition(services, known, definition));
}
