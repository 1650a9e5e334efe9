import { setTimeout as sleep } from "node:timers/promises";
import type { Purpose } from "../engine";

const POLL_MS = 5;

/** Counts the open connections, and keeps new ones waiting while the store's file is copied or replaced. */
export class Admission {
  private readonly open = { write: 0, all: 0 };
  private readonly pauses = new Set<{ of: "write" | "all"; over: Promise<unknown>; onWait?(): void }>();

  get hasReaders(): boolean {
    return this.open.all > this.open.write;
  }

  /** Call the returned function once the connection is released. */
  async enter(purpose: Purpose): Promise<() => void> {
    const writes = purpose === "write" ? 1 : 0;
    for (;;) {
      const pause = [...this.pauses].find(({ of }) => of === "all" || writes);
      if (!pause) break;
      pause.onWait?.();
      await pause.over;
    }
    this.open.all++;
    this.open.write += writes;
    return () => {
      this.open.all--;
      this.open.write -= writes;
    };
  }

  /**
   * Runs `work` with no such connection open. It gives up if the open ones have not ended within `drainMs`, since one
   * of them may be waiting for a second.
   */
  async without<T>(
    of: "write" | "all",
    { drainMs, onWait }: { drainMs: number; onWait?: () => void },
    work: () => Promise<T>,
  ): Promise<T | undefined> {
    let end!: () => void;
    const pause = { of, onWait, over: new Promise<void>((resolve) => (end = resolve)) };
    this.pauses.add(pause);
    try {
      for (const deadline = performance.now() + drainMs; this.open[of] > 0; await sleep(POLL_MS))
        if (performance.now() > deadline) return undefined;
      return await work();
    } finally {
      this.pauses.delete(pause);
      end();
    }
  }
}
