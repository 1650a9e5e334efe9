import { MillraceError } from "@/lib/core/errors";
import type { Refusal } from "./refusal";

export const webhookNotFound = (name: string): MillraceError =>
  new MillraceError("WEBHOOK_NOT_FOUND", {
    en: `There is no webhook "${name}".`,
    zh: `没有名为“${name}”的 Webhook。`,
    remedies: [{ name: "listWebhooks" }],
    kind: "notFound",
  });

export const webhookUrlNeeded = (): MillraceError =>
  new MillraceError("WEBHOOK_URL_NEEDED", {
    en: "Enter the whole URL: *** only stands for the one that this webhook already has.",
    zh: "请输入完整的 URL：*** 只能代表该 Webhook 已保存的地址。",
  });

export function deliveryFailed(url: string, { reason, busy }: Refusal): MillraceError {
  const { host } = new URL(url);
  return new MillraceError("WEBHOOK_FAILED", {
    en: `${host} did not take the message (${reason}). ${busy ? "It is busy or out of reach; if that lasts, check the webhook's URL." : "Check the webhook's URL and body."}`,
    zh: `${host} 未接收该消息（${reason}）。${busy ? "对方繁忙或无法连接；若一直如此，请检查 Webhook 的地址。" : "请检查 Webhook 的地址和消息体。"}`,
  });
}
