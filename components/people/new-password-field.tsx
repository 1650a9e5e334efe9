"use client";

import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { Checkbox } from "@/components/ui/checkbox";
import { TextField } from "@/components/ui/form-fields";
import { passwordLength } from "@/lib/features/auth/inputs";

export function NewPasswordField(): ReactNode {
  const t = useTranslations("people");
  const [shown, setShown] = useState(false);
  return (
    <>
      <TextField
        name="password"
        label={t("newPassword")}
        hint={t("passwordHint", { min: passwordLength.min })}
        type={shown ? "text" : "password"}
        autoComplete="new-password"
      />
      <Checkbox label={t("showTyping")} className="-mt-2" checked={shown} onCheckedChange={setShown} />
    </>
  );
}
