import { fromJson } from "@/lib/core/json";
import type { Catalog } from "@/lib/runtime/catalog/catalog";
import { isUniqueViolation } from "@/lib/runtime/catalog/unique-violation";
import type { Webhook as WebhookRow } from "@/prisma/generated/sqlite/client";
import { type Alert, failureEvents } from "./alert";
import { type Webhook, webhookSchema } from "./definition";

/** With its URL masked. */
export const webhookOf = (row: WebhookRow): Webhook => fromJson(webhookSchema, row.definition);

function wants({ events }: Webhook, { event }: Alert): boolean {
  // An import with rejects raises only "import.rejects", so a webhook that wants "import.done" gets that too.
  return events.some((wanted) => wanted === event || (wanted === "import.done" && event === "import.rejects"));
}

/** Puts an alert in the outbox of each webhook that wants it. Raising it again changes nothing. */
export async function raiseAlert(catalog: Catalog, alert: Alert, webhooks?: WebhookRow[]): Promise<void> {
  for (const row of webhooks ?? (await catalog.webhook.findMany())) {
    if (!wants(webhookOf(row), alert)) continue;
    const urgent = failureEvents.includes(alert.event);
    const data = { eventKey: `${row.id}:${alert.id}`, webhookId: row.id, alert: JSON.stringify(alert), urgent };
    await catalog.delivery.create({ data }).catch((error: unknown) => {
      if (!isUniqueViolation(error)) throw error;
    });
  }
}
