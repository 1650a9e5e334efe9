"use client";

import { UserPlus } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { api } from "@/components/api";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { TextField } from "@/components/ui/form-fields";
import { DialogFormEnd, SchemaForm } from "@/components/ui/schema-form";
import { useSchemaForm } from "@/components/ui/use-schema-form";
import { invitationSchema } from "@/lib/features/auth/inputs";
import type { IssuedLink } from "@/lib/features/auth/links";
import { RoleField } from "./role-field";
import { ShownLink } from "./shown-once";

function InviteForm(): ReactNode {
  const t = useTranslations("people");
  const [link, setLink] = useState<IssuedLink>();
  const form = useSchemaForm({
    values: { email: "", role: "viewer" },
    schema: invitationSchema,
    fieldOf: (path) => ({ EMAIL_TAKEN: "email" })[path],
    onSubmit: (input) => api("POST /people", input).then(setLink),
  });
  if (link) return <ShownLink link={link} />;
  return (
    <SchemaForm form={form}>
      <TextField name="email" label={t("email")} type="email" />
      <RoleField />
      <DialogFormEnd label={t("invite.submit")} />
    </SchemaForm>
  );
}

export function InviteDialog(): ReactNode {
  const t = useTranslations("people");
  const trigger = (
    <Button variant="primary">
      <UserPlus />
      {t("invite.title")}
    </Button>
  );
  return (
    <Dialog trigger={trigger} title={t("invite.title")} description={t("invite.description")}>
      <InviteForm />
    </Dialog>
  );
}
