"use client";

import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Dialog } from "@/components/ui/dialog";
import { TextField } from "@/components/ui/form-fields";
import { DialogFormEnd, SchemaForm } from "@/components/ui/schema-form";
import { useToast } from "@/components/ui/toast";
import { useSchemaForm } from "@/components/ui/use-schema-form";
import { passwordChangeSchema } from "@/lib/features/auth/inputs";
import { NewPasswordField } from "./new-password-field";
import { postAuth } from "./post-auth";

export function PasswordDialog({ onClose }: { onClose(): void }): ReactNode {
  const t = useTranslations("people");
  const toast = useToast();
  const form = useSchemaForm({
    values: { currentPassword: "", password: "" },
    schema: passwordChangeSchema,
    fieldOf: (path) => ({ PASSWORD_WRONG: "currentPassword" })[path],
    async onSubmit(input) {
      await postAuth("password", input);
      toast.done(t("changePassword.done"));
      onClose();
    },
  });
  return (
    <Dialog open onOpenChange={onClose} title={t("changePassword.title")} description={t("changePassword.description")}>
      <SchemaForm form={form}>
        <TextField
          name="currentPassword"
          label={t("currentPassword")}
          type="password"
          autoComplete="current-password"
        />
        <NewPasswordField />
        <DialogFormEnd label={t("changePassword.title")} />
      </SchemaForm>
    </Dialog>
  );
}
