import { z } from "zod";
import type { Failure } from "@/lib/errors";
import { alertEvents, alertFields } from "./alert";

export const PLACEHOLDER = /\{\{\s*(\w+)\s*\}\}/g;

const bodySchema = z.record(z.string(), z.unknown()).superRefine((body, context) => {
  const text = JSON.stringify(body);
  if (text.length > 20_000) context.addIssue({ code: "custom", message: "must be under 20,000 characters" });
  for (const [placeholder, field] of text.matchAll(PLACEHOLDER)) {
    if (alertFields.includes(field!)) continue;
    context.addIssue({ code: "custom", message: `${placeholder} is unknown; use one of ${alertFields.join(", ")}` });
  }
});

export const webhookSchema = z.strictObject({
  name: z.string().regex(/^[\p{L}\p{N}][\p{L}\p{N}_-]{0,47}$/u, "use up to 48 letters, digits, _ or -"),
  /** Chat services put their token in it, so all but its origin is a secret. */
  url: z.url({ protocol: /^https?$/ }).max(2000),
  events: z
    .array(z.enum(alertEvents))
    .min(1)
    .default([...alertEvents]),
  body: bodySchema.optional(),
});

export type Webhook = z.output<typeof webhookSchema>;

export interface WebhookView extends Webhook {
  status: { pending: number; lastSentAt: string | null; error: Failure | null };
}
