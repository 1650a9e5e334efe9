"use client";

import { FileX } from "lucide-react";
import { useTranslations } from "next-intl";
import { parseAsInteger, parseAsString, useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Field } from "@/components/ui/field";
import { optionsOf } from "@/components/ui/form-fields";
import { Input, Select } from "@/components/ui/input";
import { PageHeader } from "@/components/ui/page-header";
import { RejectCard } from "./reject-card";

const parameters = {
  dataset: parseAsString,
  from: parseAsString,
  to: parseAsString,
  reason: parseAsString,
  column: parseAsString,
  page: parseAsInteger.withDefault(1),
};

export function RejectsScreen({ datasets, opening }: { datasets: string[]; opening?: string }): ReactNode {
  const t = useTranslations("rejects");
  const [{ dataset: named, from, to, ...view }, set] = useQueryStates(parameters, { history: "push" });
  const dataset = named ?? opening;
  const day = (edge: "from" | "to", value: string | null): ReactNode => (
    <Field label={t(edge)}>
      <Input
        type="date"
        value={value ?? ""}
        onChange={({ target }) => set({ [edge]: target.value || null, page: 1 }, { history: "replace" })}
      />
    </Field>
  );
  return (
    <>
      <PageHeader title={t("title")} description={t("description")} />
      {dataset === undefined ? (
        <Card>
          <EmptyState icon={<FileX />} title={t("none")} description={t("about")} />
        </Card>
      ) : (
        <>
          <div className="flex flex-wrap gap-3">
            <Field label={t("dataset")} className="w-56">
              <Select
                value={dataset}
                onChange={({ target }) => set({ dataset: target.value, reason: null, column: null, page: 1 })}
              >
                {optionsOf([...new Set([...datasets, dataset])], String)}
              </Select>
            </Field>
            {day("from", from)}
            {day("to", to)}
          </div>
          <RejectCard
            key={dataset}
            scope={{ dataset, from: from ?? undefined, to: to ?? undefined }}
            view={view}
            size={50}
            onChange={set}
          />
        </>
      )}
    </>
  );
}
