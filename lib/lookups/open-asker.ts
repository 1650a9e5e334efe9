import { randomUUID } from "node:crypto";
import type { ValueType } from "@/lib/columns/types";
import { findTarget } from "@/lib/conversion/match";
import type { LookupChannel } from "@/lib/conversion/types";
import type { Services } from "@/lib/services";
import { readSnapshot } from "@/lib/store/snapshot";
import { Asker } from "./asker";
import { typeOf } from "./columns";
import type { Lookup } from "./definition";
import { datasetOrigin } from "./origins/dataset";
import type { Origin } from "./origins/origin";
import { addressOf, openLookups } from "./secrets";

async function openOrigin({ store }: Services, { from, add }: Lookup): Promise<Origin> {
  const fields = Object.values(add);
  switch (from.type) {
    case "dataset":
      return datasetOrigin(store, from, fields);
    case "mysql":
      return (await import("./origins/mysql")).mysqlOrigin(from, fields);
    case "redis":
      return (await import("./origins/redis")).redisOrigin(from, fields);
    case "http":
      return (await import("./origins/http")).httpOrigin(from, fields);
  }
}

/** `lookup` is as it is stored, with its secrets sealed. */
export async function openAsker(services: Services, lookup: Lookup): Promise<Asker> {
  const [opened] = openLookups([lookup], services.secrets.open);
  return new Asker(await openOrigin(services, opened!), addressOf(lookup.from));
}

/** Lets `work` convert chunks against these lookups. Their drivers load meanwhile, and connect when first asked. */
export async function withLookupChannel<T>(
  services: Services,
  lookups: readonly Lookup[],
  signal: AbortSignal,
  work: (channel: LookupChannel) => Promise<T>,
): Promise<T> {
  const askers = lookups.map((lookup) => (lookup.when === "import" ? openAsker(services, lookup) : undefined));
  // One that cannot be opened fails whoever asks it.
  const opened = Promise.allSettled(askers);
  try {
    return await work({ id: randomUUID(), ask: async (index, values) => (await askers[index]!).ask(values, signal) });
  } finally {
    await Promise.allSettled((await opened).map((asker) => asker.status === "fulfilled" && asker.value?.close()));
  }
}

/** For each column that is filled from a dataset, the type that its field has there. */
export async function lookupTypesOf(
  { store }: Services,
  lookups: readonly Lookup[],
): Promise<Record<string, ValueType>> {
  const types: Record<string, ValueType> = {};
  for (const { from, add } of lookups) {
    const columns = from.type === "dataset" ? (await readSnapshot(store, from.name))?.layout.columns : undefined;
    for (const [name, field] of Object.entries(add)) {
      const source = findTarget(columns ?? [], field);
      if (source && !source.unfilled) types[name] = typeOf(source);
    }
  }
  return types;
}
