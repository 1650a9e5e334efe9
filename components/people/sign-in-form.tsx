"use client";

import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { TextField } from "@/components/ui/form-fields";
import { FormError, SchemaForm, SubmitButton } from "@/components/ui/schema-form";
import { useSchemaForm } from "@/components/ui/use-schema-form";
import { signInSchema } from "@/lib/features/auth/inputs";
import { postAuth } from "./post-auth";

/** Goes on to the page that asked for the sign-in, but never to another site. */
function proceed(): void {
  const next = new URLSearchParams(location.search).get("next");
  location.assign(next?.startsWith("/") ? location.origin + next : "/");
}

export function SignInForm({ onSignedIn = proceed }: { onSignedIn?(this: void): void | Promise<void> }): ReactNode {
  const t = useTranslations("people");
  const form = useSchemaForm({
    values: { email: "", password: "" },
    schema: signInSchema,
    onSubmit: (input) => postAuth("sign-in", input).then(onSignedIn),
    saves: false,
  });
  return (
    <SchemaForm form={form}>
      <TextField name="email" label={t("email")} type="email" autoComplete="username" />
      <TextField name="password" label={t("password")} type="password" autoComplete="current-password" />
      <FormError />
      <SubmitButton size="lg" busy={form.isSuccess}>
        {t("signIn.title")}
      </SubmitButton>
    </SchemaForm>
  );
}
