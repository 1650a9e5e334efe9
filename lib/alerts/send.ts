import { messageOf } from "@/lib/errors";
import type { Alert } from "./alert";
import { PLACEHOLDER, type Webhook } from "./definition";
import { deliveryFailed } from "./errors";

const TIMEOUT_MS = 10_000;
const MAX_REPLY_BYTES = 4096;

/** Fields go into the body's strings, never into its JSON text, so no file name can change its shape. */
function renderBody(body: Webhook["body"], alert: Alert): string {
  const fill = (text: string): string =>
    text.replace(PLACEHOLDER, (_, field: keyof Alert) => String(alert[field] ?? ""));
  return body
    ? JSON.stringify(body, (_, value) => (typeof value === "string" ? fill(value) : value))
    : JSON.stringify(alert);
}

async function startOf(reply: Response): Promise<string> {
  for await (const bytes of reply.body ?? []) return Buffer.from(bytes).toString("utf8", 0, MAX_REPLY_BYTES);
  return "";
}

export async function sendAlert(webhook: Pick<Webhook, "url" | "body">, alert: Alert): Promise<void> {
  const url = new URL(webhook.url);
  const headers = new Headers({ "content-type": "application/json", "idempotency-key": alert.id });
  if (url.username || url.password) {
    headers.set("authorization", `Basic ${btoa(unescape(`${url.username}:${url.password}`))}`);
    url.username = url.password = "";
  }
  let problem: string | undefined;
  try {
    const body = renderBody(webhook.body, alert);
    const reply = await fetch(url, {
      method: "POST",
      headers,
      body,
      redirect: "manual",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const text = await startOf(reply);
    // DingTalk and WeCom answer 200 to a message that they refuse.
    if (/"errcode"\s*:\s*-?[1-9]/.test(text)) problem = text.slice(0, 200);
    // An error page often repeats the URL, and with it the token.
    else if (!reply.ok) problem = `HTTP ${reply.status}`;
  } catch (error) {
    problem = messageOf((error as Error).cause ?? error);
  }
  if (problem) throw deliveryFailed(url.host, problem);
}
