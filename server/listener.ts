import type { IncomingMessage, ServerResponse } from "node:http";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import type { ReadableStream } from "node:stream/web";
import { getRequestListener, type HttpBindings } from "@hono/node-server";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import type { Log } from "@/lib/runtime/log";
import { bodyInBlocks } from "./request-body";

const LARGE_BODY_BYTES = 1 << 20;

function withFastBody(request: Request, incoming: IncomingMessage): Request {
  const isLarge =
    Number(incoming.headers["content-length"]) > LARGE_BODY_BYTES || "transfer-encoding" in incoming.headers;
  if (!isLarge || !["POST", "PATCH"].includes(request.method)) return request;
  const { url, method, headers, signal } = request;
  return new Request(url, { method, headers, signal, body: bodyInBlocks(incoming), duplex: "half" } as RequestInit);
}

export type Listener = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

/** Lets Node's HTTP server use a function from `Request` to `Response`. */
export function listenerOf(
  answer: (request: Request, bindings: HttpBindings) => Promise<Response>,
  log: Log,
): Listener {
  async function respond(request: Request, bindings: HttpBindings): Promise<Response> {
    const response = await answer(withFastBody(request, bindings.incoming), bindings);
    if (!response.ok || response.headers.get("content-type") === "application/json" || !response.body) return response;
    // Downloads are sent here, because the adapter prints a stack trace when a stream fails.
    const { outgoing } = bindings;
    const content = Readable.fromWeb(response.body as ReadableStream).once("error", (err) => {
      if (!outgoing.destroyed) log.error({ err, path: new URL(request.url).pathname }, "a download broke off");
    });
    outgoing.writeHead(response.status, Object.fromEntries(response.headers)).flushHeaders();
    // A failure closes the connection before the last chunk, which tells the client that the file is incomplete.
    await pipeline(content, outgoing).catch(() => {});
    return RESPONSE_ALREADY_SENT;
  }
  return getRequestListener((request, bindings) => respond(request, bindings as HttpBindings), {
    overrideGlobalObjects: false,
  });
}
