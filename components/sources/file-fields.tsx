"use client";

import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Checkbox } from "@/components/ui/checkbox";
import type { DraftProps } from "./draft";
import { DraftField, FormSection } from "./draft-field";

export function FileFields(form: DraftProps): ReactNode {
  const t = useTranslations("sources.form");
  const { readOnly } = form.draft;
  const third = { form, className: "col-span-2" };
  return (
    <FormSection title={t("which")}>
      <DraftField {...third} name="pattern" placeholder="*" hint={t("patternHint")} />
      <DraftField {...third} name="marker" hint={t("markerHint")} />
      <DraftField {...third} name="settleSeconds" type="number" min={0} hint={t("settleHint")} />
      <DraftField {...third} name="inbox" hint={t("inboxHint")} />
      <DraftField {...third} name="done" disabled={readOnly} />
      <DraftField {...third} name="error" disabled={readOnly} />
      <Checkbox
        className="col-span-6"
        label={t("labels.readOnly")}
        hint={t("readOnlyHint")}
        checked={readOnly}
        onCheckedChange={(checked) => form.change({ readOnly: checked })}
      />
    </FormSection>
  );
}
