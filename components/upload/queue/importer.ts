import { startImport } from "@/app/(app)/upload/actions";
import { api } from "@/components/api";
import { type Failure, fromFailure, toFailure } from "@/lib/core/errors";
import type { ImportView } from "@/lib/features/imports/import-view";
import type { Input, Output } from "@/server/api/client";
import { withCheck, withFile, withItem, withStaleChecks, withStartCalledOff } from "./edits";
import { importRequestOf, keyOf, layoutKey, needsCheck, type PlannedItem, readSettingsOf } from "./plan";
import { fileOf, type Item, type QueueState } from "./state";
import type { QueueStore } from "./store";

/** How long to leave a file alone after the server had too little of it for a preview. */
const POLL_MS = 250;

type ImportRoute = "POST /uploads/:id/import";

/**
 * A server action that gets no answer cannot say why: the network, an ended session, or an upgrade since the page was
 * loaded. The API can, and repeating the request there is harmless.
 */
async function requestImport(input: Input<ImportRoute>): Promise<Output<ImportRoute>> {
  const outcome = await startImport(input).catch(() => undefined);
  if (!outcome) return api("POST /uploads/:id/import", input);
  if ("error" in outcome) throw fromFailure(outcome.error);
  return outcome.data;
}

function withUploadGone(state: QueueState, item: Item, error: Failure): QueueState {
  return withStartCalledOff(withFile(state, item.file, { state: "failed", error, id: undefined }), item);
}

/** Checks every item, one at a time, and then starts the pending ones that have passed. */
export class Importer {
  private isBusy = false;
  private checking?: { item: number; key: string; stop: AbortController };
  private isPaused = false;

  constructor(
    private readonly store: QueueStore,
    private readonly onStarted: (imports: ImportView[]) => void,
  ) {
    store.subscribe(() => this.advance());
    this.advance();
  }

  private advance(): void {
    const { state } = this.store;
    const canCheck = ({ item }: PlannedItem): boolean => {
      const file = fileOf(state, item);
      return file.state === "sent" || (file.state === "sending" && !!file.id && !this.isPaused);
    };
    const unchecked = state.planned.filter((each) => canCheck(each) && needsCheck(state, each));
    const next = unchecked.find(({ item }) => item.pending) ?? this.nextToStart(unchecked) ?? unchecked[0];
    const { checking } = this;
    if (
      checking &&
      (checking.item !== next?.item.key || checking.key !== keyOf(next.request) || !unchecked.includes(next))
    )
      checking.stop.abort();
    if (this.isBusy || !next) return;
    this.isBusy = true;
    void (unchecked.includes(next) ? this.check(next) : this.start(next)).finally(() => {
      this.isBusy = false;
      this.checking = undefined;
      this.advance();
    });
  }

  /** A dataset's files start in the list's order. */
  private nextToStart(unchecked: PlannedItem[]): PlannedItem | undefined {
    const { state } = this.store;
    const pending = state.planned.filter(({ item }) => item.pending);
    return pending.find(
      (each) =>
        fileOf(state, each.item).state === "sent" &&
        !unchecked.includes(each) &&
        pending.find(({ item }) => item.draft === each.item.draft) === each,
    );
  }

  private async check({ item, request, proposes }: PlannedItem): Promise<void> {
    const { store } = this;
    const stop = new AbortController();
    this.checking = { item: item.key, key: keyOf(request), stop };
    const early = fileOf(store.state, item).state !== "sent";
    try {
      const input = proposes ? { ...request, ...proposes, dataset: undefined } : request;
      const { preview } = await api("POST /uploads/:id/preview", input, { signal: stop.signal });
      if (stop.signal.aborted) return;
      if (!preview) return this.pause();
      const key = keyOf(proposes ? { ...request, dataset: preview.dataset.name } : request);
      store.update((state) => ({
        ...withCheck(state, item.key, { key, preview, early }, !!proposes),
        outage: undefined,
      }));
    } catch (thrown) {
      if (stop.signal.aborted || (await store.waitOut(thrown)) || stop.signal.aborted) return;
      const error = toFailure(thrown);
      store.update((state) =>
        error.code === "UPLOAD_NOT_FOUND"
          ? withUploadGone(state, item, error)
          : { ...withCheck(state, item.key, { key: keyOf(request), error, early }, false), outage: undefined },
      );
    }
  }

  private pause(): void {
    this.isPaused = true;
    setTimeout(() => {
      this.isPaused = false;
      this.advance();
    }, POLL_MS);
  }

  private async start({ item, status }: PlannedItem): Promise<void> {
    const { store } = this;
    if (item.requested) return this.request(item);
    if (status === "imported") return store.update((state) => withItem(state, item.key, { pending: undefined }));
    if (status === "question") return store.update((state) => withStartCalledOff(state, item));
    const { name: dataset, version, zone } = item.check!.preview!.dataset;
    const requested = {
      dataset,
      version,
      zone: zone ? undefined : store.reader.zone,
      widths: readSettingsOf(item).widths,
    };
    store.update((state) => withItem(state, item.key, { requested }));
  }

  private async request(item: Item): Promise<void> {
    const { store } = this;
    try {
      const { imports } = await requestImport(importRequestOf(store.state, item));
      store.update((state) =>
        withStaleChecks({
          ...state,
          items: state.items.filter(({ key }) => key !== item.key),
          layouts: { ...state.layouts, [layoutKey(item.requested!.dataset)]: item.check?.preview?.layoutAfter },
          outage: undefined,
        }),
      );
      this.onStarted(imports);
    } catch (thrown) {
      if (await store.waitOut(thrown)) return;
      const failure = toFailure(thrown);
      store.update((state) => {
        const refused = { ...withItem(state, item.key, { requested: undefined, failure }), outage: undefined };
        return withStaleChecks(withStartCalledOff(refused, item));
      });
    }
  }
}
