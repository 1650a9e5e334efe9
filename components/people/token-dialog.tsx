"use client";

import { Plus } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { api } from "@/components/api";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { optionsOf, SelectField, TextField } from "@/components/ui/form-fields";
import { DialogFormEnd, SchemaForm } from "@/components/ui/schema-form";
import { useSchemaForm } from "@/components/ui/use-schema-form";
import { newTokenSchema } from "@/lib/features/auth/inputs";
import { RoleField } from "./role-field";
import { ShownOnce } from "./shown-once";

function TokenForm(): ReactNode {
  const t = useTranslations("people.tokens");
  const [secret, setSecret] = useState<string>();
  const form = useSchemaForm({
    values: { name: "", role: "viewer", days: "90" },
    schema: newTokenSchema,
    toInput: (values) => ({ ...values, days: Number(values.days) || values.days }),
    onSubmit: async (input) => setSecret((await api("POST /tokens", input)).token),
  });
  if (secret) return <ShownOnce secret={secret} note={t("note")} />;
  return (
    <SchemaForm form={form}>
      <TextField name="name" label={t("name")} hint={t("nameHint")} />
      <RoleField />
      <SelectField name="days" label={t("expires")}>
        {optionsOf(["7", "30", "90", "365"], (days) => t("inDays", { days }))}
        <option value="never">{t("noExpiry")}</option>
      </SelectField>
      <DialogFormEnd label={t("create")} />
    </SchemaForm>
  );
}

export function TokenDialog(): ReactNode {
  const t = useTranslations("people.tokens");
  const trigger = (
    <Button variant="primary">
      <Plus />
      {t("new")}
    </Button>
  );
  return (
    <Dialog trigger={trigger} title={t("new")}>
      <TokenForm />
    </Dialog>
  );
}
