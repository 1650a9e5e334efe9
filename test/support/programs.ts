import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/** Servers often lie in sbin, which is not on every account's PATH. */
export function findProgram(name: string): string | undefined {
  const folders = [...(process.env.PATH ?? "").split(path.delimiter), "/usr/sbin"];
  return folders.map((folder) => path.join(folder, name)).find((file) => fs.existsSync(file));
}

/** The headless shell comes first: it builds no browser window, which costs each test over a second. */
export const chromiumPath = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
  .map(findProgram)
  .find(Boolean);

/** Whether a suite can run. In CI a missing program is a failure rather than a skip. */
export function hasPrograms(names: string[], hint: string): boolean {
  const missing = names.filter((name) => !findProgram(name));
  if (missing.length && process.env.CI) throw new Error(`${missing.join(", ")} not found: ${hint}`);
  return missing.length === 0;
}

export async function freePort(): Promise<number> {
  const probe = net.createServer();
  await new Promise<void>((resolve) => probe.listen(0, "127.0.0.1", resolve));
  const { port } = probe.address() as net.AddressInfo;
  await new Promise((resolve) => probe.close(resolve));
  return port;
}

/** Polls until `check` gives something, and returns that. An error counts as "not yet". */
export async function eventually<T>(what: string, check: () => T | Promise<T>, timeoutMs = 60_000): Promise<T> {
  let lastError;
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await sleep(50)) {
    try {
      const value = await check();
      if (value) return value;
    } catch (error) {
      lastError = error;
    }
  }
  throw new Error(`Gave up waiting for ${what}`, { cause: lastError });
}
