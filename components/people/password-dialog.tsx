"use client";

import { useMutation } from "@tanstack/react-query";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Dialog, DialogSubmit } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Input } from "@/components/ui/input";
import { useToast } from "@/components/ui/toast";
import { NewPasswordField } from "./new-password-field";
import { postAuth } from "./post-auth";

export function PasswordDialog({ onClose }: { onClose(): void }): ReactNode {
  const t = useTranslations("people");
  const toast = useToast();
  const change = useMutation({
    mutationFn: (values: object) => postAuth("password", values),
    onSuccess() {
      toast.done(t("changePassword.done"));
      onClose();
    },
  });
  return (
    <Dialog open onOpenChange={onClose} title={t("changePassword.title")} description={t("changePassword.description")}>
      <Form onSubmit={change.mutate}>
        <Field label={t("currentPassword")}>
          <Input required name="currentPassword" type="password" autoComplete="current-password" />
        </Field>
        <NewPasswordField />
        <DialogSubmit mutation={change} label={t("changePassword.title")} />
      </Form>
    </Dialog>
  );
}
