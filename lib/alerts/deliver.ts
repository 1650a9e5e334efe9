import { toFailure } from "@/lib/errors";
import type { Services } from "@/lib/services";
import type { Webhook as WebhookRow } from "@/prisma/generated/sqlite/client";
import type { Alert } from "./alert";
import { webhookOf } from "./raise";
import { sendAlert } from "./send";

const MAX_BACK_OFF_MS = 10 * 60_000;

async function drain({ catalog, secrets, log }: Services, row: WebhookRow, signal?: AbortSignal): Promise<void> {
  const where = { id: row.id };
  for (let { failures } = row; !signal?.aborted; failures = 0) {
    // A message that the receiver keeps refusing goes to the back, where it holds up no other.
    const delivery = await catalog.delivery.findFirst({
      where: { webhookId: row.id, sent: false },
      orderBy: [{ attempts: "asc" }, { id: "asc" }],
    });
    if (!delivery) return;
    try {
      await sendAlert({ ...webhookOf(row), url: secrets.open(row.sealedUrl) }, JSON.parse(delivery.alert) as Alert);
    } catch (error) {
      const failure = toFailure(error);
      log.warn({ webhook: row.name, reason: failure.message }, "an alert was not delivered");
      const retryAt = new Date(Date.now() + Math.min(1000 * 2 ** failures, MAX_BACK_OFF_MS));
      await catalog.delivery.updateMany({ where: { id: delivery.id }, data: { attempts: { increment: 1 } } });
      await catalog.webhook.updateMany({
        where,
        data: { error: JSON.stringify(failure), failures: failures + 1, retryAt },
      });
      return;
    }
    await catalog.delivery.updateMany({ where: { id: delivery.id }, data: { sent: true } });
    await catalog.webhook.updateMany({ where, data: { error: null, failures: 0, lastSentAt: new Date() } });
  }
}

/** Sends what waits in the outbox. A lock keeps two workers from sending the same message. */
export async function deliverAlerts(services: Services, signal?: AbortSignal): Promise<void> {
  const { catalog, coordination } = services;
  const waiting = await catalog.delivery.groupBy({ by: ["webhookId"], where: { sent: false } });
  if (waiting.length === 0) return;
  const ids = waiting.map(({ webhookId }) => webhookId);
  const due = await catalog.webhook.findMany({ where: { id: { in: ids }, retryAt: { lte: new Date() } } });
  await Promise.all(
    due.map(async (row) => {
      const lease = await coordination.tryLock(`webhook:${row.name}`);
      if (lease) await drain(services, row, signal).finally(() => lease.release());
    }),
  );
}
