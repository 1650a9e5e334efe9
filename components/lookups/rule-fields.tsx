"use client";

import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { CheckboxField, optionsOf, SelectField, TextareaField, TextField, useValue } from "@/components/ui/form-fields";
import { ruleTests, type RuleValues } from "./form-values";

/** `path` is the rule's in the form, and `columnList` the id of a datalist of the dataset's columns. */
export function RuleFields({ path, columnList }: { path: string; columnList: string }): ReactNode {
  const t = useTranslations("lookups.rules");
  const { test, values } = useValue<RuleValues>(path);
  const operand = { name: `${path}.values`, required: true };
  return (
    <div className="grid grow gap-3 sm:grid-cols-2 lg:grid-cols-4">
      {test !== "when" && <TextField name={`${path}.column`} label={t("column")} list={columnList} />}
      <SelectField name={`${path}.test`} label={t("test")}>
        {optionsOf(ruleTests, (each) => t(`tests.${each}`))}
      </SelectField>
      {(test === "in" || test === "notIn") && (
        <TextareaField
          {...operand}
          label={t("values")}
          rows={Math.min(values.split("\n").length, 8)}
          controlClassName="min-h-8"
        />
      )}
      {(test === "below" || test === "above") && <TextField {...operand} label={t("bound")} />}
      {test === "when" && (
        <TextareaField
          {...operand}
          label={t("expression")}
          className="lg:col-span-2"
          placeholder="amount < 0 AND kind <> 'refund'"
        />
      )}
      <TextField name={`${path}.reason`} label={t("reason")} className="lg:col-start-4" />
      <CheckboxField name={`${path}.expected`} label={t("expected")} />
    </div>
  );
}
