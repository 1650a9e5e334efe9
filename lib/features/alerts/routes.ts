import { z } from "zod";
import { failureSchema } from "@/lib/core/failure";
import { fromJson } from "@/lib/core/json";
import { editSchema, saveRow, versionFrom } from "@/lib/runtime/catalog/edits";
import type { Services } from "@/lib/runtime/services";
import { defineUseCase } from "@/lib/runtime/use-case";
import { testAlert } from "./alert";
import { type Webhook, webhookSchema, type WebhookView, webhookViewSchema } from "./definition";
import { deliveryFailed, webhookNotFound, webhookUrlNeeded } from "./errors";
import { webhookOf } from "./raise";
import { waitBeforeSendMs } from "./rate-limit";
import { sendAlert } from "./send";

const MASK = "/***";
const maskUrl = (url: string): string => new URL(url).origin + MASK;
/** The sealed URL is new at each save. */
const versionOf = ({ id, sealedUrl }: { id: number; sealedUrl: string }): string => versionFrom(id, sealedUrl);
const withDefinition = z.object({ definition: webhookSchema });

async function unmaskedUrl(
  { catalog, secrets }: Services<"catalog" | "secrets">,
  { name, url }: Webhook,
): Promise<string> {
  if (!url.endsWith(MASK)) return url;
  const stored = await catalog.webhook.findUnique({ where: { name } });
  if (!stored || webhookOf(stored).url !== url) throw webhookUrlNeeded();
  return secrets.open(stored.sealedUrl);
}

export const webhookRoutes = {
  "GET /webhooks": defineUseCase({
    summary: "List the webhooks that alerts go to",
    role: "admin",
    input: z.object({}),
    output: z.object({ webhooks: z.array(webhookViewSchema) }),
    async run(_, { services: { catalog, secrets } }) {
      const webhooks: WebhookView[] = [];
      for (const row of await catalog.webhook.findMany({ orderBy: { name: "asc" } })) {
        const pending = await catalog.delivery.count({ where: { webhookId: row.id, sent: false } });
        const lastSentAt = row.lastSentAt?.toISOString() ?? null;
        const error = fromJson(failureSchema, row.error) ?? null;
        const webhook = webhookOf(row);
        const rateLimited =
          pending > 0 &&
          !error &&
          (await waitBeforeSendMs(catalog, { ...webhook, url: secrets.open(row.sealedUrl) }, false)) > 0;
        webhooks.push({ ...webhook, status: { version: versionOf(row), pending, rateLimited, lastSentAt, error } });
      }
      return { webhooks };
    },
  }),
  "POST /webhooks": defineUseCase({
    summary: "Create a webhook, or change it",
    role: "admin",
    input: withDefinition.extend(editSchema.shape),
    output: webhookSchema,
    audit: (_, { name, url, events }) => ({ action: "webhook.apply", subject: name, details: { url, events } }),
    async run({ definition, ...edit }, { services }) {
      const { webhook } = services.catalog;
      const [name, url] = [definition.name, await unmaskedUrl(services, definition)];
      const masked = { ...definition, url: maskUrl(url) };
      const data = { definition: JSON.stringify(masked), sealedUrl: services.secrets.seal(url), retryAt: new Date() };
      await saveRow(name, edit, {
        find: () => webhook.findUnique({ where: { name } }),
        versionOf,
        create: () => webhook.create({ data: { name, ...data } }),
        update: ({ id, sealedUrl }) => webhook.updateMany({ where: { id, sealedUrl }, data }),
      });
      return masked;
    },
  }),
  "POST /webhooks/test": defineUseCase({
    summary: "Send a test message as a webhook's definition says",
    role: "admin",
    input: withDefinition,
    output: z.object({ sent: z.literal(true) }),
    async run({ definition }, { services }) {
      const url = await unmaskedUrl(services, definition);
      const refusal = await sendAlert(services.catalog, { ...definition, url }, testAlert());
      if (refusal) throw deliveryFailed(url, refusal);
      return { sent: true as const };
    },
  }),
  "DELETE /webhooks/:webhook": defineUseCase({
    summary: "Delete a webhook, with the messages that it has not delivered",
    role: "admin",
    input: z.object({ webhook: z.string() }),
    output: z.object({ deleted: z.string() }),
    audit: ({ webhook }) => ({ action: "webhook.delete", subject: webhook }),
    async run({ webhook: name }, { services: { catalog } }) {
      const row = await catalog.webhook.findUnique({ where: { name } });
      if (!row) throw webhookNotFound(name);
      await catalog.webhook.delete({ where: { name } });
      await catalog.delivery.deleteMany({ where: { webhookId: row.id } });
      return { deleted: name };
    },
  }),
};
