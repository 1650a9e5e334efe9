import { signInAgain } from "@/components/shell/session";
import { isMillraceError, toFailure } from "@/lib/core/errors";
import { withFile } from "./edits";
import type { UploadedFile } from "./state";
import type { QueueStore } from "./store";
import { sendFile } from "./transfer";

/** Sends one file at a time, in order, so that the first can be checked and imported while the others wait. */
export class Sender {
  /** The browser's handles, by the file's key. A reload loses them. */
  readonly handles = new Map<number, File>();
  private active?: { key: number; stop: AbortController };

  constructor(private readonly store: QueueStore) {
    store.subscribe(() => this.advance());
  }

  private advance(): void {
    const { files } = this.store.state;
    if (this.active) {
      if (!files.some(({ key }) => key === this.active!.key)) this.active.stop.abort();
      return;
    }
    const next = files.find(({ state }) => state === "waiting");
    if (!next) return;
    this.active = { key: next.key, stop: new AbortController() };
    void this.send(next.key, this.active.stop.signal).finally(() => {
      this.active = undefined;
      this.advance();
    });
  }

  private async send(key: number, signal: AbortSignal): Promise<void> {
    const { store } = this;
    const update = (change: Partial<UploadedFile>): void => store.update((state) => withFile(state, key, change));
    const file = this.handles.get(key)!;
    update({ state: "sending" });
    while (!signal.aborted) {
      try {
        await sendFile(file, {
          id: store.state.files.find((each) => each.key === key)!.id,
          signal,
          onId: (id) => store.update((state) => ({ ...withFile(state, key, { id }), outage: undefined })),
          onProgress: (sentBytes) => store.showProgress(key, sentBytes),
        });
        return update({ state: "sent" });
      } catch (error) {
        if (signal.aborted) return;
        if (isMillraceError(error) && error.kind === "unauthenticated") await signInAgain();
        else if (!(await store.waitOut(error))) return update({ state: "failed", error: toFailure(error) });
      }
    }
  }
}
