import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { pipeline, type Readable, type Transform } from "node:stream";
import zlib from "node:zlib";
import type { Answer } from "@/lib/convert/types";
import { bodyText } from "@/lib/core/dataset/lookup-body";
import { addressOf } from "@/lib/core/dataset/lookup-secrets";
import { fillTemplate, hasPlaceholder, splitParts } from "@/lib/core/dataset/lookup-values";
import type { OriginSettings } from "@/lib/core/dataset/lookups";
import { isMillraceError, messageOf } from "@/lib/core/errors";
import { isJson } from "@/lib/core/json";
import { retryAfterMs } from "@/lib/core/retry-after";
import { notJson, redirected, refused, replyTooLarge } from "../errors";
import { parseExactJson } from "./json-fields";
import { type Origin, Outage } from "./origin";
import { readReply } from "./read-reply";

const DEFAULTS = { concurrency: 5, timeoutSeconds: 10, maxReplyBytes: 1_048_576 };

const decompressors = new Map<string | undefined, () => Transform>([
  ["gzip", zlib.createUnzip],
  ["deflate", zlib.createUnzip],
  ["br", zlib.createBrotliDecompress],
]);

/** Some services compress a reply whether or not they were asked to. A body that is not used is left compressed. */
function bodyOf(reply: IncomingMessage): Readable {
  const decompressor = decompressors.get(reply.headers["content-encoding"]?.toLowerCase());
  // An error in either stream reaches whoever reads the last one.
  return decompressor && reply.statusCode! < 300 && reply.statusCode !== 204
    ? pipeline(reply, decompressor(), () => {})
    : reply;
}

const percentEncoded = (part: string): string => encodeURIComponent(Buffer.from(part).toString());

const JSON_BODY = { type: "application/json", escape: (part: string): string => JSON.stringify(part).slice(1, -1) };
const FORM_BODY = { type: "application/x-www-form-urlencoded", escape: percentEncoded };

/** Null for a value that no URL can name: `..` in a path would ask for the folder above. */
function urlFor(template: string, parts: string[]): string | null {
  const fill = (text: string): string => fillTemplate(text, parts, percentEncoded);
  const segments = template.split("?")[0]!.split("/").filter(hasPlaceholder);
  return segments.some((segment) => /^\.\.?$/.test(fill(segment))) ? null : fill(template);
}

export function httpOrigin(settings: OriginSettings<"http">, fields: readonly string[], width: number = 1): Origin {
  const { concurrency, timeoutSeconds, maxReplyBytes } = { ...DEFAULTS, ...settings };
  const address = addressOf(settings);
  const client = new URL(settings.url).protocol === "https:" ? https : http;
  const agent = new client.Agent({ keepAlive: true });
  const template = bodyText(settings.body);
  const { type, escape } = isJson(template) ? JSON_BODY : FORM_BODY;
  const method = settings.method ?? (template ? "POST" : "GET");
  const headers = {
    accept: "application/json",
    "user-agent": "millrace",
    ...(template && { "content-type": type }),
    ...settings.headers,
  };

  async function send(
    url: string,
    content: string,
    signal: AbortSignal,
  ): Promise<{ reply: IncomingMessage; body: Buffer }> {
    const request = client.request(url, { method, agent, headers, signal }).end(content);
    let timedOut = false;
    const timer = setTimeout(() => ((timedOut = true), request.destroy()), timeoutSeconds * 1000);
    try {
      const reply = await new Promise<IncomingMessage>((resolve, reject) => {
        request.on("response", resolve).on("error", reject);
      });
      const parts: Buffer[] = [];
      let bytes = 0;
      for await (const part of bodyOf(reply) as AsyncIterable<Buffer>) {
        bytes += part.length;
        if (bytes <= maxReplyBytes) parts.push(part);
        else if (reply.statusCode! < 300) throw replyTooLarge(address, maxReplyBytes);
        else break;
      }
      return { reply, body: Buffer.concat(parts) };
    } catch (error) {
      if (isMillraceError(error)) throw error;
      throw new Outage(
        timedOut
          ? { en: `no reply within ${timeoutSeconds} s`, zh: `${timeoutSeconds} 秒内没有响应` }
          : messageOf(error),
      );
    } finally {
      clearTimeout(timer);
    }
  }

  async function ask(value: string, signal: AbortSignal): Promise<Answer> {
    const parts = splitParts(value, width);
    const url = urlFor(settings.url, parts);
    if (url === null) return null;
    const { reply, body } = await send(url, fillTemplate(template, parts, escape), signal);
    const status = reply.statusCode!;
    if (status === 404 || status === 204 || settings.notFound?.includes(status)) return null;
    if (status === 429 || status === 408 || status >= 500) {
      const waitMs = retryAfterMs(reply.headers["retry-after"]);
      throw new Outage(`HTTP ${status}`, status === 429 || waitMs ? { waitMs } : undefined);
    }
    if (status >= 400) throw refused(address, status, value);
    if (status >= 300) throw redirected(address, status);
    const document = parseReply(reply, body);
    if (document === undefined) throw notJson(address, value);
    return readReply(document, fields, settings);
  }

  return {
    batchSize: 1,
    concurrency,
    callsPerSecond: settings.requestsPerSecond,
    fetch: (values, signal) => Promise.all(values.map((value) => ask(value, signal))),
    close: async () => agent.destroy(),
  };
}

function parseReply(reply: IncomingMessage, body: Buffer): unknown {
  const charset = /charset="?([\w-]+)/i.exec(reply.headers["content-type"] ?? "")?.[1] ?? "utf-8";
  try {
    return parseExactJson(new TextDecoder(charset, { fatal: true }).decode(body));
  } catch {
    return undefined;
  }
}
