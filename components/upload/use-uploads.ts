import { useSyncExternalStore } from "react";
import { useCaller, useHasRole } from "@/components/shell/caller";
import { UploadQueue } from "./queue/queue";
import { emptyState, type UploadedFile } from "./queue/state";
import type { Snapshot } from "./queue/store";

export interface Uploads {
  queue: UploadQueue;
  state: Snapshot;
}

const onServer: Snapshot = { ...emptyState, planned: [] };
/** By person. A module lives as long as the tab, whichever page is open. */
const queues = new Map<string, UploadQueue>();

export function useUploads(): Uploads {
  const [{ id }, isAdmin] = [useCaller(), useHasRole("admin")];
  if (!queues.has(id))
    queues.set(id, new UploadQueue(id, { isAdmin, zone: Intl.DateTimeFormat().resolvedOptions().timeZone }));
  const queue = queues.get(id)!;
  return {
    queue,
    state: useSyncExternalStore(
      queue.subscribe,
      () => queue.state,
      () => onServer,
    ),
  };
}

/** From 0 to 1. */
export function useShareSent(queue: UploadQueue, files: UploadedFile[]): number {
  return useSyncExternalStore(queue.subscribe, () => queue.percentSent(files)) / 100;
}
