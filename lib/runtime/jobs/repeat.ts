import { setTimeout as sleep } from "node:timers/promises";
import type { Services } from "../services";

/** Runs `work` now and then again after each pause, until the services close. A failed round is only logged. */
export function repeat(
  services: Services<"log" | "onClose">,
  pauseMs: number,
  work: (signal: AbortSignal) => Promise<void>,
): void {
  const closing = new AbortController();
  const { signal } = closing;
  async function run(): Promise<void> {
    while (!signal.aborted) {
      await work(signal).catch((err: unknown) => services.log.warn({ err }, "periodic work was cut short"));
      await sleep(pauseMs, undefined, { signal }).catch(() => {});
    }
  }
  const running = run();
  services.onClose(() => (closing.abort(), running));
}
