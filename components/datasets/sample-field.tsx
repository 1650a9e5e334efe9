"use client";

import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Field } from "@/components/ui/field";
import { Textarea } from "@/components/ui/input";

interface SampleFieldProps {
  hasRows: boolean;
  value: string;
  onChange(text: string): void;
}

/** Records to try a definition on. They are no part of what the form around it saves. */
export function SampleField({ hasRows, value, onChange }: SampleFieldProps): ReactNode {
  const t = useTranslations("lookups.trial");
  return (
    <Field label={t("sample")} hint={t(hasRows ? "sampleHint" : "sampleNeeded")}>
      <Textarea
        rows={2}
        wrap="off"
        spellCheck={false}
        className="font-mono text-xs"
        value={value}
        onChange={({ target }) => onChange(target.value)}
      />
    </Field>
  );
}
