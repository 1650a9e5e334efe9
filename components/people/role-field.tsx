"use client";

import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { optionsOf, SelectField, useValue } from "@/components/ui/form-fields";
import { roles } from "@/lib/core/roles";

export function RoleOptions(): ReactNode {
  const t = useTranslations("common.roles");
  return optionsOf(roles, (role) => t(role));
}

export function RoleField(): ReactNode {
  const t = useTranslations("people");
  const role = useValue<string>("role");
  return (
    <SelectField name="role" label={t("role")} hint={t(`roleHints.${role}`)}>
      <RoleOptions />
    </SelectField>
  );
}
