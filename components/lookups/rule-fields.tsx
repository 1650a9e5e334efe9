"use client";

import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Field } from "@/components/ui/field";
import { Input, Select, Textarea } from "@/components/ui/input";
import { type RuleDraft, ruleTests } from "./drafts";

interface RuleFieldsProps {
  rule: RuleDraft;
  /** The id of a datalist of the dataset's columns. */
  columnList: string;
  onChange(change: Partial<RuleDraft>): void;
}

export function RuleFields({
  rule: { column, test, values, reason },
  columnList,
  onChange,
}: RuleFieldsProps): ReactNode {
  const t = useTranslations("lookups.rules");
  return (
    <div className="grid grow gap-3 sm:grid-cols-2 lg:grid-cols-4">
      <Field label={t("column")}>
        <Input
          required
          list={columnList}
          value={column}
          onChange={({ target }) => onChange({ column: target.value })}
        />
      </Field>
      <Field label={t("test")}>
        <Select value={test} onChange={({ target }) => onChange({ test: target.value as RuleDraft["test"] })}>
          {ruleTests.map((each) => (
            <option key={each} value={each}>
              {t(`tests.${each}`)}
            </option>
          ))}
        </Select>
      </Field>
      {(test === "in" || test === "notIn") && (
        <Field label={t("values")}>
          <Textarea
            required
            rows={Math.min(values.split("\n").length, 8)}
            className="min-h-8"
            value={values}
            onChange={({ target }) => onChange({ values: target.value })}
          />
        </Field>
      )}
      {(test === "below" || test === "above") && (
        <Field label={t("bound")}>
          <Input required value={values} onChange={({ target }) => onChange({ values: target.value })} />
        </Field>
      )}
      <Field label={t("reason")} className="lg:col-start-4">
        <Input required maxLength={200} value={reason} onChange={({ target }) => onChange({ reason: target.value })} />
      </Field>
    </div>
  );
}
