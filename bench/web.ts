import { readFileSync } from "node:fs";
import { Agent, get } from "node:http";
import { json } from "node:stream/consumers";
import { type ApiClient, createClient, type Input, type Output, type Route, urlOf } from "@/server/api/client";
import type { Installation } from "@/test/support/installation";
import { eventually, freePort } from "@/test/support/programs";

export interface Web {
  api: ApiClient;
  /** A GET through a lean client, whose own time would otherwise be a good part of a page's. */
  get<R extends Route>(route: R, input: Input<R>): Promise<Output<R>>;
  startSeconds: number;
  url: string;
  headers: Record<string, string>;
  /** The most memory that the server has held so far. */
  peakMb(): number;
}

/** Starts `millrace serve`, which ends with the installation, and waits until it serves pages. */
export async function serve(installation: Installation, env: Record<string, string> = {}): Promise<Web> {
  const headers = {
    authorization: `Bearer ${(await installation.run("token", "create", "--role", "admin")).stdout.trim()}`,
  };
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const start = performance.now();
  const { pid } = installation.launch(["serve", "--port", port], { LOG_LEVEL: "error", ...env });
  await eventually("the server", async () => (await fetch(`${url}/sign-in`)).ok);
  const agent = new Agent({ keepAlive: true });
  return {
    startSeconds: (performance.now() - start) / 1000,
    url,
    headers,
    peakMb: () => Math.round(Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))![1]) / 1024),
    api: createClient((path, init) => fetch(url + path, { ...init, headers: { ...init.headers, ...headers } })),
    get: (route, input) =>
      new Promise((resolve, reject) => {
        get(url + urlOf(route, input), { agent, headers }, async (reply) => {
          const body = await json(reply);
          if (reply.statusCode === 200) resolve(body as never);
          else reject(new Error(JSON.stringify(body)));
        }).on("error", reject);
      }),
  };
}

/** `count` page numbers, spread over all the pages of `total` rows. */
export function spreadPages(total: number, count: number, size: number = 50): number[] {
  return Array.from({ length: count }, (_, index) =>
    Math.max(1, Math.ceil(((index + 0.5) / count) * Math.floor(total / size))),
  );
}
