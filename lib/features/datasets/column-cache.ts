import { getOrCreate } from "@/lib/core/get-or-create";
import type { Services } from "@/lib/runtime/services";
import { CacheBuilder, ColumnCache, type Store } from "@/lib/store";

export type CacheServices = Services<"store" | "folder" | "settings" | "log" | "onClose">;

const caches = new WeakMap<Store, { cache: ColumnCache; builder: CacheBuilder }>();

function open({ store, folder, settings, log, onClose }: CacheServices) {
  return getOrCreate(caches, store, () => {
    const cache = new ColumnCache({
      store,
      folders: folder,
      maxBytes: settings.cacheBytes,
      onError: (err, dataset) => log.warn({ err, dataset }, "the column cache failed, so MySQL answers in its place"),
    });
    onClose(() => cache.close());
    return { cache, builder: new CacheBuilder(cache) };
  });
}

export const columnCacheOf = (services: CacheServices): ColumnCache => open(services).cache;
export const cacheBuilderOf = (services: CacheServices): CacheBuilder => open(services).builder;
