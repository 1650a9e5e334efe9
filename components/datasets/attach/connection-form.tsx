"use client";

import { CircleCheck, Plug } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useApi } from "@/components/api";
import { CheckboxField, optionsOf, SelectField, TextField } from "@/components/ui/form-fields";
import { Callout } from "@/components/ui/notice";
import { FormError, SchemaForm, SubmitButton } from "@/components/ui/schema-form";
import type { SchemaFormState } from "@/components/ui/use-schema-form";
import { messageOf } from "@/lib/core/errors";
import { type ConnectionValues, pastedParts } from "./connection";

interface ConnectionFormProps {
  form: SchemaFormState<ConnectionValues, { url?: string }>;
  /** What answered, once it has connected. */
  server: string | undefined;
}

export function ConnectionForm({ form, server }: ConnectionFormProps): ReactNode {
  const t = useTranslations("attach.connection");
  const own = useApi("GET /tables/database").data?.database;
  const [usesOwn, host] = form.hookForm.watch(["usesOwn", "host"]);
  const field = (name: keyof ConnectionValues) => ({ name, label: t(name), className: "sm:col-span-2" });
  // The server's message speaks of parameters of a URL, which this form has a field for.
  const needsTls = messageOf(form.error).includes("?ssl=true");
  return (
    <SchemaForm form={form}>
      {(own || usesOwn) && <CheckboxField name="usesOwn" label={t("own")} hint={own} />}
      {!usesOwn && (
        <div className="grid gap-4 sm:grid-cols-6">
          <TextField
            {...field("host")}
            required
            hint={t("hostHint")}
            className="sm:col-span-3"
            placeholder="db.example.com:3306"
            onBlur={() => form.setAll(pastedParts(host))}
            onKeyDown={({ key }) => key === "Enter" && form.setAll(pastedParts(host))}
          />
          <TextField {...field("database")} required className="sm:col-span-3" />
          <TextField {...field("user")} required />
          <TextField {...field("password")} type="password" autoComplete="new-password" />
          <SelectField {...field("tls")}>
            {optionsOf(["false", "true", "unverified"], (choice) => t(`tlsChoices.${choice}`))}
          </SelectField>
        </div>
      )}
      <div className="flex flex-wrap items-center gap-3">
        <SubmitButton variant="secondary">
          <Plug />
          {t("connect")}
        </SubmitButton>
        {server && (
          <output className="flex items-center gap-1.5">
            <CircleCheck className="text-ok" />
            {t("connected", { server })}
          </output>
        )}
      </div>
      {needsTls ? <Callout tone="danger">{t("needsTls")}</Callout> : <FormError />}
    </SchemaForm>
  );
}
