"use client";

import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { optionsOf, SelectField, TextareaField } from "@/components/ui/form-fields";
import { addressParts, protocols, type SectionProps } from "./form-values";
import { FormSection, SourceField } from "./source-field";

export function ConnectionFields({ values: { protocol, host, privateKey }, set }: SectionProps): ReactNode {
  const t = useTranslations("sources.form");
  const secret = { type: "password", autoComplete: "new-password" };
  const area = (name: string) => ({ name, label: t(`labels.${name}`), className: "col-span-6" });
  return (
    <FormSection title={t("where")}>
      <SelectField name="protocol" label={t("labels.protocol")} className="col-span-2">
        {optionsOf(protocols, (each) => t(`protocols.${each}`))}
      </SelectField>
      {protocol !== "file" && (
        <>
          <SourceField
            name="host"
            required
            placeholder="files.example.com"
            hint={t("hostHint")}
            className="col-span-4"
            onBlur={() => set(addressParts(host))}
          />
          <SourceField name="user" className="col-span-3" />
          <SourceField {...secret} name="password" className="col-span-3" />
        </>
      )}
      <SourceField
        name="path"
        required={protocol === "file"}
        placeholder={protocol === "file" ? "/srv/drop" : "/drop"}
        hint={t(`pathHints.${protocol}`)}
        className={protocol === "file" ? "col-span-4" : "col-span-6"}
      />
      {protocol === "sftp" && (
        <>
          <TextareaField {...area("privateKey")} placeholder={t("privateKeyHint")} />
          {privateKey && <SourceField {...secret} name="passphrase" className="col-span-6" />}
          <SourceField name="hostKey" hint={t("trustHint")} className="col-span-6" />
        </>
      )}
      {protocol === "ftps" && <TextareaField {...area("certificate")} hint={t("certificateHint")} />}
    </FormSection>
  );
}
