import type { Command } from "commander";
import { wrongInput } from "@/lib/core/request-errors";
import { announceOwner } from "@/lib/runtime/owner";
import { loadSettings } from "@/lib/runtime/settings";
import { print } from "../output";
import { stopSignal } from "../stop-signal";

export const defaultPort = (): string => process.env.PORT || "3000";

function portOf(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535)
    throw wrongInput(`The port must be a number up to 65535, not "${text}".`);
  return Number(text);
}

function inWords({ url, setupUrl }: { url: string; setupUrl?: string }): string {
  const firstRun = setupUrl
    ? `\n\nThere is no admin yet. Open this link to create one; it works once:\n\n  ${setupUrl}\n`
    : "";
  return `Millrace is running at ${url}${firstRun}`;
}

async function serve(options: { port?: string; host: string; dev?: boolean }): Promise<void> {
  const stopped = stopSignal();
  // This also loads .env, which may set PORT.
  const settings = loadSettings();
  const port = portOf(options.port ?? defaultPort());
  const [{ letHeapGrow, runUntil }, { startWebServer }, { issueLink, needsSetup }] = await Promise.all([
    import("../open-services"),
    import("@/server/web-server"),
    import("@/lib/features/auth/links"),
  ]);
  letHeapGrow({ servesPages: true });
  await runUntil(stopped, settings, async (services) => {
    const { url, close } = await startWebServer(services, { ...options, port });
    services.onClose(close);
    announceOwner(services, url);
    await services.worker.start();
    const { catalog } = services;
    const setup =
      (await needsSetup(catalog)) && (await issueLink(catalog, { kind: "setup", userId: null, createdBy: "server" }));
    await print({ url, setupUrl: setup ? url + setup.path : undefined }, inWords);
  });
}

export function addServeCommand(program: Command): void {
  program
    .command("serve")
    .description("run the web app and the API, with a worker inside")
    .option("--port <number>", "the port (default: PORT, or 3000)")
    .option("--host <address>", "the address to listen on; 0.0.0.0 lets other machines in", "127.0.0.1")
    .option("--dev", "in a clone, compile pages as they change")
    .action(serve);
}
