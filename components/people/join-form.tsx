"use client";

import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { TextField } from "@/components/ui/form-fields";
import { FormError, SchemaForm, SubmitButton } from "@/components/ui/schema-form";
import { useSchemaForm } from "@/components/ui/use-schema-form";
import { joinSchema } from "@/lib/features/auth/inputs";
import type { OpenLink } from "@/lib/features/auth/links";
import { NewPasswordField } from "./new-password-field";
import { postAuth } from "./post-auth";

export function JoinForm({ secret, link: { kind, person } }: { secret: string; link: OpenLink }): ReactNode {
  const t = useTranslations("people");
  const form = useSchemaForm({
    values: { secret, name: person?.name ?? "", email: person?.email ?? "", password: "" },
    schema: joinSchema,
    onSubmit: (input) => postAuth("join", input).then(() => location.replace("/")),
    saves: false,
  });
  return (
    <SchemaForm form={form}>
      <TextField name="name" label={t("name")} autoComplete="name" />
      <TextField
        name="email"
        label={t("email")}
        hint={!person && t("emailHint")}
        type="email"
        autoComplete="username"
        readOnly={Boolean(person)}
        controlClassName="read-only:bg-sunken"
      />
      <NewPasswordField />
      <FormError />
      <SubmitButton size="lg" busy={form.isSuccess}>
        {t(`join.${kind}.submit`)}
      </SubmitButton>
    </SchemaForm>
  );
}
