"use client";

import { useMutation } from "@tanstack/react-query";
import { Send } from "lucide-react";
import { useLocale, useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { api } from "@/components/api";
import { Button } from "@/components/ui/button";
import { Checkbox } from "@/components/ui/checkbox";
import { Dialog } from "@/components/ui/dialog";
import { TextareaField, TextField, useField } from "@/components/ui/form-fields";
import { Callout, ErrorNotice } from "@/components/ui/notice";
import { DialogFormEnd, SchemaForm } from "@/components/ui/schema-form";
import { useSchemaForm } from "@/components/ui/use-schema-form";
import { alertEvents, alertFields } from "@/lib/features/alerts/alert";
import { type Webhook, webhookSchema, type WebhookView } from "@/lib/features/alerts/definition";

const presets = (message: string): Record<string, Webhook["body"]> => ({
  dingtalk: { msgtype: "text", text: { content: `Millrace: ${message}` } },
  feishu: {
    msg_type: "post",
    content: { post: { zh_cn: { title: "Millrace", content: [[{ tag: "text", text: message }]] } } },
  },
  slack: { text: "Millrace: {{event}}", blocks: [{ type: "section", text: { type: "plain_text", text: message } }] },
  plain: undefined,
});

const print = (body: Webhook["body"]): string => JSON.stringify(body, null, 2) ?? "";

/** Text that is no JSON stays text, which the schema refuses. */
function parse(text: string): unknown {
  try {
    return text.trim() ? JSON.parse(text) : undefined;
  } catch {
    return text;
  }
}

function EventsField(): ReactNode {
  const t = useTranslations("alerts");
  const { value, onChange, error } = useField<string[]>("events");
  return (
    <fieldset className="grid gap-1.5 sm:grid-cols-2">
      <legend className="mb-1 font-medium">{t("events")}</legend>
      {alertEvents.map((event) => (
        <Checkbox
          key={event}
          label={t(`eventNames.${event.replace(".", "_")}`)}
          aria-invalid={error ? true : undefined}
          checked={value.includes(event)}
          onCheckedChange={(on) => onChange(alertEvents.filter((each) => (each === event ? on : value.includes(each))))}
        />
      ))}
      {error && <p className="col-span-full text-xs text-danger">{t("noEvents")}</p>}
    </fieldset>
  );
}

function WebhookForm({ webhook, onSaved }: { webhook?: WebhookView; onSaved(this: void): void }): ReactNode {
  const t = useTranslations("alerts");
  const message = useLocale() === "zh-CN" ? "{{messageZh}}" : "{{message}}";
  const { name = "", url = "", events = [...alertEvents], rejectsAbove = "", body, status } = webhook ?? {};
  const form = useSchemaForm({
    values: { name, url, events, rejectsAbove: String(rejectsAbove), body: print(body) },
    stored: status?.version,
    schema: webhookSchema,
    toInput: (values) => ({
      ...values,
      name: values.name.trim(),
      rejectsAbove: values.rejectsAbove.trim() || undefined,
      body: parse(values.body),
    }),
    fieldOf: (path) => ({ ALREADY_EXISTS: "name" })[path],
    onSubmit: (definition, { base: version }) =>
      api("POST /webhooks", { definition, version, onlyIfNew: !webhook }).then(onSaved),
  });
  const typed = JSON.stringify(form.hookForm.watch());
  const test = useMutation({
    mutationFn: ({ definition }: { definition: Webhook; typed: string }) => api("POST /webhooks/test", { definition }),
  });
  const isTested = test.variables?.typed === typed;

  return (
    <SchemaForm form={form}>
      <TextField name="name" label={t("name")} disabled={Boolean(webhook)} />
      <TextField name="url" label={t("url")} hint={t("urlHint")} type="url" />
      <EventsField />
      <TextField name="rejectsAbove" label={t("rejectsAbove")} hint={t("rejectsAboveHint")} placeholder="0" />
      <TextareaField
        name="body"
        label={t("body")}
        hint={t("bodyHint", { fields: alertFields.map((field) => `{{${field}}}`).join(" ") })}
        rows={9}
      />
      <div className="-mt-2 flex flex-wrap items-center gap-1.5">
        <span className="text-muted">{t("presetsLabel")}</span>
        {Object.entries(presets(message)).map(([service, preset]) => (
          <Button key={service} size="sm" onClick={() => form.set("body", print(preset))}>
            {t(`presets.${service}`)}
          </Button>
        ))}
      </div>
      {isTested && test.isSuccess && <Callout tone="ok">{t("sent")}</Callout>}
      {isTested && <ErrorNotice error={test.error} />}
      <DialogFormEnd>
        <Button
          className="order-first mr-auto"
          busy={test.isPending}
          onClick={() => form.check((definition) => test.mutate({ definition, typed }))}
        >
          <Send />
          {t("test")}
        </Button>
      </DialogFormEnd>
    </SchemaForm>
  );
}

export function WebhookDialog({ webhook, trigger }: { webhook?: WebhookView; trigger: ReactNode }): ReactNode {
  const t = useTranslations("alerts");
  const [open, setOpen] = useState(false);
  return (
    <Dialog placement="side" title={t(webhook ? "edit" : "add")} trigger={trigger} open={open} onOpenChange={setOpen}>
      <WebhookForm webhook={webhook} onSaved={() => setOpen(false)} />
    </Dialog>
  );
}
