"use client";

import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { CheckboxField } from "@/components/ui/form-fields";
import { type SectionProps, withFollow } from "./form-values";
import { FormSection, SourceField } from "./source-field";

export function FileFields({ values, set }: SectionProps): ReactNode {
  const t = useTranslations("sources.form");
  const { readOnly, follow } = values;
  const third = { className: "col-span-2" };
  return (
    <FormSection title={t("which")}>
      <CheckboxField
        name="follow"
        className="col-span-6"
        label={t("labels.follow")}
        hint={t("followHint")}
        onCheckedChange={(checked) => set(withFollow(values, checked))}
      />
      <SourceField {...third} name="pattern" placeholder="*" hint={t(follow ? "followPatternHint" : "patternHint")} />
      {!follow && <SourceField {...third} name="marker" hint={t("markerHint")} />}
      <SourceField
        {...third}
        name="settleSeconds"
        inputMode="numeric"
        hint={t(follow ? "followSettleHint" : "settleHint")}
      />
      <SourceField {...third} name="inbox" hint={t("inboxHint")} />
      {!follow && (
        <>
          <SourceField {...third} name="done" disabled={readOnly} />
          <SourceField {...third} name="error" disabled={readOnly} />
          <CheckboxField name="readOnly" className="col-span-6" label={t("labels.readOnly")} hint={t("readOnlyHint")} />
        </>
      )}
    </FormSection>
  );
}
