import { isMillraceError } from "@/lib/core/errors";
import { pruned } from "./edits";
import { type PlannedItem, planItems, type Reader } from "./plan";
import { loadState, type QueueState, saveState, type UploadedFile } from "./state";

const RETRY_MS = 2000;
const PROGRESS_MS = 250;

export interface Snapshot extends QueueState {
  planned: PlannedItem[];
}

/** The list, for the pages that show it and the loops that work on it. */
export class QueueStore {
  state: Snapshot;
  /** By file. It is no part of the state, so that progress draws nothing anew but its bars. */
  private readonly sentBytes = new Map<number, number>();
  private progressShownAt = 0;
  private readonly listeners = new Set<() => void>();

  constructor(
    private readonly storageKey: string,
    readonly reader: Reader,
  ) {
    const state = loadState(storageKey);
    this.state = { ...state, planned: planItems(state, reader) };
  }

  subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  update = (change: (state: Snapshot) => QueueState): void => {
    const state = pruned(change(this.state));
    saveState(this.storageKey, state);
    this.publish({ ...state, planned: planItems(state, this.reader) });
  };

  showProgress(file: number, sentBytes: number): void {
    this.sentBytes.set(file, sentBytes);
    if (performance.now() < this.progressShownAt + PROGRESS_MS) return;
    this.progressShownAt = performance.now();
    this.publish(this.state);
  }

  /** How much of these files the server has, in whole percent. */
  percentSent(files: UploadedFile[]): number {
    const sent = files.reduce(
      (sum, { key, size, state }) => sum + (state === "sent" ? size : (this.sentBytes.get(key) ?? 0)),
      0,
    );
    return Math.floor((100 * sent) / files.reduce((sum, { size }) => sum + size, 0)) || 0;
  }

  /** If the error will pass by itself, says so and waits until another try is due. */
  async waitOut(error: unknown): Promise<boolean> {
    if (isMillraceError(error) && error.kind !== "unavailable") return false;
    this.publish({ ...this.state, outage: error });
    const waiting = new AbortController();
    await new Promise((resolve) => {
      setTimeout(resolve, RETRY_MS);
      addEventListener("online", resolve, waiting);
    });
    waiting.abort();
    return true;
  }

  private publish(state: Snapshot): void {
    this.state = state;
    for (const listener of this.listeners) listener();
  }
}
