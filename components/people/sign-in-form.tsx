"use client";

import { useMutation } from "@tanstack/react-query";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Input } from "@/components/ui/input";
import { ErrorNotice } from "@/components/ui/notice";
import { postAuth } from "./post-auth";

/** Goes on to the page that asked for the sign-in, but never to another site. */
function proceed(): void {
  const next = new URLSearchParams(location.search).get("next");
  location.assign(next?.startsWith("/") ? location.origin + next : "/");
}

export function SignInForm(): ReactNode {
  const t = useTranslations("people");
  const signIn = useMutation({ mutationFn: (values: object) => postAuth("sign-in", values), onSuccess: proceed });
  return (
    <Form onSubmit={signIn.mutate}>
      <Field label={t("email")}>
        <Input required name="email" type="email" autoComplete="username" />
      </Field>
      <Field label={t("password")}>
        <Input required name="password" type="password" autoComplete="current-password" />
      </Field>
      <ErrorNotice error={signIn.error} />
      <Button type="submit" variant="primary" size="lg" busy={signIn.isPending || signIn.isSuccess}>
        {t("signIn.title")}
      </Button>
    </Form>
  );
}
