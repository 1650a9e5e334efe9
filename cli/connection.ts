import os from "node:os";
import type { Command } from "commander";
import { z } from "zod";
import { messageOf, MillraceError } from "@/lib/core/errors";
import { localCaller } from "@/lib/core/roles";
import { type Owner, readOwner, tokenDigest } from "@/lib/runtime/owner";
import type { Settings } from "@/lib/runtime/settings";
import { type ApiClient, createClient, type Send } from "@/server/api/client";
import type { Application } from "@/server/services";
import { type Destination, destinationOf } from "./destination";
import { sendRequest } from "./send-request";
import { stopSignal } from "./stop-signal";
import { untilFree } from "./until-free";

const HOUSEKEEPING_MS = 3600_000;
const START_MS = 1000;

const unreachable = (url: string, cause: unknown): MillraceError =>
  new MillraceError("SERVER_UNREACHABLE", {
    en: `Millrace at ${url} did not answer (${messageOf(cause)}). Check that it runs.`,
    zh: `位于 ${url} 的 Millrace 没有响应（${messageOf(cause)}）。请确认它正在运行。`,
    kind: "unavailable",
    cause,
  });

function sendTo({ url, token }: Owner): Send {
  return (path, init) =>
    sendRequest(url + path, { ...init, headers: { ...init.headers, authorization: `Bearer ${token}` } }).catch(
      (error: unknown) => Promise.reject(unreachable(url, error)),
    );
}

async function liveOwner({ dataFolder }: Settings): Promise<Owner | undefined> {
  const owner = readOwner(dataFolder);
  if (!owner) return undefined;
  const health = await fetch(`${owner.url}/api/health`, { signal: AbortSignal.timeout(3000) })
    .then(async (response) => z.object({ instance: z.string() }).parse(await response.json()))
    .catch(() => undefined);
  return health?.instance === tokenDigest(owner.token) ? owner : undefined;
}

/** Only one process at a time can open the data on this machine. This sends requests to that owner, or becomes it. */
class LocalConnection {
  private services?: Application;

  constructor(private readonly settings: Settings) {}

  // The owner may be another command, which can end between any two requests.
  readonly send: Send = async (path, init) => {
    const owner = this.services
      ? undefined
      : await untilFree(async () => (await liveOwner(this.settings)) ?? this.own());
    if (owner) return sendTo(owner)(path, init);
    return this.services!.api.handle(new Request(`http://localhost${path}`, init), localCaller);
  };

  private async own(): Promise<undefined> {
    const { letHeapGrow, openServices, serveCommands } = await import("./open-services");
    // Once a flag is set, V8 refuses all saved bytecode, so this waits until the threads have started.
    setTimeout(letHeapGrow, START_MS).unref();
    const services = await openServices(this.settings, "error");
    this.services = services;
    void stopSignal().then(async (signal) => {
      await services.worker.stop();
      process.exit(128 + os.constants.signals[signal]);
    });
    await serveCommands(services);
    return undefined;
  }

  async close(): Promise<void> {
    if (!this.services) return;
    const { worker, store, log } = this.services;
    await worker.runHousekeeping(HOUSEKEEPING_MS);
    // The store is shrunk now, because no server is there to do it later, and running jobs would block it.
    await worker.stop();
    await store.engine.shrink(false).catch((err: unknown) => log.warn({ err }, "the store could not be shrunk"));
    await this.services.close();
  }
}

export async function withApi(
  { remote, settings }: Destination,
  work: (api: ApiClient) => Promise<void>,
): Promise<void> {
  if (remote) return work(createClient(sendTo(remote)));
  const connection = new LocalConnection(settings);
  try {
    await work(createClient(connection.send));
  } finally {
    await connection.close();
  }
}

/** Adds a subcommand whose action gets the API first, then the command's arguments and options. */
export function apiCommand<Args extends unknown[]>(
  parent: Command,
  usage: string,
  description: string,
  action: (api: ApiClient, ...args: Args) => Promise<void>,
): Command {
  const command = parent.command(usage).description(description);
  return command.action((...args) => withApi(destinationOf(command), (api) => action(api, ...(args as Args))));
}
