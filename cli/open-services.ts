import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { jobs } from "@/jobs";
import { createLog } from "@/lib/runtime/log";
import { announceOwner } from "@/lib/runtime/owner";
import type { Settings } from "@/lib/runtime/settings";
import { closeServer } from "@/server/close-server";
import { type Application, createServices } from "@/server/services";
import { untilFree } from "./until-free";

/** Another command that has just asked whether this one is alive is about to send its request. */
const LINGER_MS = 1000;

export function openServices(settings: Settings, logLevel: string, adopt: boolean = false): Promise<Application> {
  return createServices({ settings, jobs, log: createLog(logLevel), adopt });
}

/**
 * V8 counts the bytes of chunks as growth of the heap, and would run a full collection for every few of them. This
 * leaves about 100 MB of room. With pages the heap is twice as large, and so needs half the percentage.
 */
export function letHeapGrow({ servesPages = false } = {}): void {
  setFlagsFromString(`--heap-growing-percent=${servesPages ? 150 : 300}`);
}

/** Keeps the services open until `stopped`, for `serve` and `worker`, which may start while a short command owns the data. */
export async function runUntil(
  stopped: Promise<unknown>,
  settings: Settings,
  start: (services: Application) => Promise<void>,
): Promise<void> {
  const services = await untilFree(() => openServices(settings, "info"));
  try {
    await start(services);
    await stopped;
    // Running jobs go back to the queue first, so that closing does not wait for the requests that wait for them.
    await services.worker.stop();
  } finally {
    await services.close();
  }
}

/** Lets other commands use the data through this process, for as long as it owns it. */
export async function serveCommands(services: Application): Promise<void> {
  if (services.shared) return;
  let lastHealthCheck = 0;
  const server = createServer({ requestTimeout: 0 }, async (request, response) => {
    if (request.url === "/api/health") lastHealthCheck = Date.now();
    const { listenerOf } = await import("@/server/listener");
    await listenerOf((webRequest) => services.api.handle(webRequest), services.log)(request, response);
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  services.onClose(async () => {
    if (lastHealthCheck > 0) await sleep(Math.max(lastHealthCheck + LINGER_MS - Date.now(), 0));
    await closeServer(server);
  });
  announceOwner(services, `http://127.0.0.1:${(server.address() as AddressInfo).port}`);
}
