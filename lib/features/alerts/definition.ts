import { z } from "zod";
import { rejectLimit } from "@/lib/core/dataset/read-settings";
import type { Wording } from "@/lib/core/errors";
import { failureSchema } from "@/lib/core/failure";
import { identifierSchema } from "@/lib/core/fields";
import { inBothLanguages } from "@/lib/core/validation";
import { alertEvents, alertFields } from "./alert";

const text = z.string().optional();
const count = z.int().optional();

/** A webhook without a body of its own gets exactly this. */
export const alertSchema = z.object({
  /** The same for every attempt to deliver one event. */
  id: z.string(),
  event: z.enum([...alertEvents, "test"]),
  at: z.string(),
  message: z.string(),
  messageZh: z.string(),
  dataset: text,
  source: text,
  file: text,
  import: count,
  read: count,
  inserted: count,
  updated: count,
  duplicates: count,
  rejected: count,
  error: text,
});

export const PLACEHOLDER = /\{\{\s*(\w+)\s*\}\}/g;

const notAnObject = inBothLanguages({ en: "This is not a JSON object.", zh: "这不是有效的 JSON 对象。" });

const bodySchema = z.record(z.string(), z.unknown(), notAnObject).superRefine((body, context) => {
  const json = JSON.stringify(body);
  const refuse = (wording: Wording): void => context.addIssue({ code: "custom", message: inBothLanguages(wording) });
  if (json.length > 20_000) refuse({ en: "Use under 20,000 characters.", zh: "不能超过 20,000 个字符。" });
  for (const [placeholder, field] of json.matchAll(PLACEHOLDER)) {
    if (alertFields.includes(field!)) continue;
    refuse({
      en: `${placeholder} is unknown; use one of ${alertFields.join(", ")}.`,
      zh: `没有 ${placeholder} 这个字段，可用的有 ${alertFields.join("、")}。`,
    });
  }
});

export const webhookSchema = z.strictObject({
  name: identifierSchema,
  /** Chat services put their token in it, so all but its origin is a secret. */
  url: z.url({ protocol: /^https?$/ }).max(2000),
  events: z
    .array(z.enum(alertEvents))
    .min(1)
    .default([...alertEvents]),
  /** How many unexpected rejects, or what share of its records, an import may have and still count as simply done. */
  rejectsAbove: rejectLimit.optional(),
  body: bodySchema.optional(),
});

export type Webhook = z.output<typeof webhookSchema>;

export const webhookViewSchema = z
  .object({
    ...webhookSchema.shape,
    status: z.object({
      version: z.string().describe("Of the definition, for saving an edit of it"),
      pending: z.int(),
      rateLimited: z.boolean().describe("The pending messages wait for the chat service's rate limit"),
      lastSentAt: z.iso.datetime().nullable(),
      error: failureSchema.nullable(),
    }),
  })
  .meta({ id: "Webhook" });

export type WebhookView = z.output<typeof webhookViewSchema>;
