import { api } from "@/components/api";
import type { ImportView } from "@/lib/features/imports/import-view";
import { withDraft, withFile, withItems, withNewFile, withReopened } from "./edits";
import { Importer } from "./importer";
import type { Reader } from "./plan";
import { Sender } from "./sender";
import { type QueueState, type UploadedFile } from "./state";
import { QueueStore } from "./store";
import { discardUpload } from "./transfer";

/** `all` are the imports since the list was last empty, and `isLast` says that it is empty again. */
export type StartListener = (event: { imports: ImportView[]; all: ImportView[]; isLast: boolean }) => void;

/** One person's uploads in this tab. It belongs to no page, so it works on while they move about. */
export class UploadQueue extends QueueStore {
  private readonly sender = new Sender(this);
  private readonly startListeners = new Set<StartListener>();
  private started: ImportView[] = [];

  constructor(callerId: string, reader: Reader) {
    super(`millrace.uploads.${callerId}`, reader);
    void new Importer(this, (imports) => this.announce(imports));
  }

  onStarted(listener: StartListener): () => void {
    this.startListeners.add(listener);
    return () => this.startListeners.delete(listener);
  }

  /** A file whose upload broke off resumes in its place on the list. */
  add(chosen: File[], dataset?: string): void {
    if (this.state.items.length === 0) this.started = [];
    // The first part of a file that was cut up has the header, so order matters.
    const sorted = chosen.toSorted((a, b) => a.name.localeCompare(b.name, undefined, { numeric: true }));
    this.update((initial) =>
      sorted.reduce<QueueState>((state, handle) => {
        const { name, size, lastModified } = handle;
        const isSame = (file: UploadedFile): boolean =>
          file.name === name && file.size === size && file.lastModified === lastModified;
        const stopped = state.files.find((file) => ["interrupted", "failed"].includes(file.state) && isSame(file));
        this.sender.handles.set(stopped?.key ?? state.nextKey, handle);
        return stopped
          ? withFile(state, stopped.key, { state: "waiting", error: undefined })
          : withNewFile(state, { name, size, lastModified, state: "waiting" }, dataset);
      }, initial),
    );
  }

  canResend = (file: UploadedFile): boolean => this.sender.handles.has(file.key);

  resend(file: UploadedFile): void {
    this.update((state) => withFile(state, file.key, { state: "waiting", error: undefined }));
  }

  /** Puts a stopped import's file on the list, and gives its item's key. */
  async reopen(importId: number): Promise<number> {
    const found = await api("POST /imports/:id/reopen", { id: importId });
    const listed = this.state.items.find(({ retries }) => retries === importId);
    if (listed && this.state.files.some(({ id }) => id === found.id)) return listed.key;
    if (this.state.items.length === 0) this.started = [];
    this.update((state) =>
      withReopened({ ...state, items: state.items.filter((item) => item !== listed) }, importId, found),
    );
    return this.state.items.at(-1)!.key;
  }

  /** Takes items off the list and, with the last of its items, a file off the server. */
  remove(keys: number[]): void {
    const before = this.state.files;
    // An outage may have been met by these items alone. The next try of any other reports it again.
    this.update((state) => ({
      ...state,
      outage: undefined,
      items: state.items.filter(({ key }) => !keys.includes(key)),
    }));
    for (const { key, id } of before) if (id && !this.state.files.some((file) => file.key === key)) discardUpload(id);
  }

  /** Each item starts with the present choices, once it has arrived and passed its check. */
  start(keys: number[]): void {
    this.update((initial) => {
      const chosen = initial.planned.filter(({ item }) => keys.includes(item.key) && !item.pending);
      const pending = new Map(chosen.map(({ item, shared }) => [item.key, shared]));
      const state = withItems(
        initial,
        ({ key }) => pending.has(key) && { pending: pending.get(key), failure: undefined },
      );
      return chosen.reduce((next, { item }) => withDraft(next, item.draft, { chosen: true }), state);
    });
  }

  private announce(imports: ImportView[]): void {
    this.started.push(...imports);
    const event = { imports, all: this.started, isLast: this.state.items.length === 0 };
    for (const listener of this.startListeners) listener(event);
  }
}
