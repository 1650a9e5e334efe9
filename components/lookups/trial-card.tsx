"use client";

import { useMutation } from "@tanstack/react-query";
import { FlaskConical } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { api } from "@/components/api";
import { SampleField } from "@/components/datasets/sample-field";
import { Reason, RecordText } from "@/components/rejects/reject-table";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { cn } from "@/components/ui/cn";
import { ListTable } from "@/components/ui/list-table";
import { ErrorNotice } from "@/components/ui/notice";
import { useFormAround } from "@/components/ui/schema-form";
import { Td, Tr } from "@/components/ui/table";
import type { Definition } from "@/lib/core/dataset/definition";
import type { Trial } from "@/lib/features/imports/trial";

export function TrialTable({ trial: { columns, records }, computed }: { trial: Trial; computed?: boolean }): ReactNode {
  const [t, ofComputed] = [useTranslations("lookups.trial"), useTranslations("computed")];
  const headingOf = (name: string): string => (computed ? ofComputed("result", { name }) : t("filled", { name }));
  return (
    <ListTable
      label={t("result")}
      frameClassName="max-h-96 rounded-md border"
      headings={[t("outcome"), ...columns.map(({ name, filled }) => (filled ? headingOf(name) : name))]}
    >
      {records.map((record) => (
        <Tr key={record.row}>
          <Td className="w-64">
            {"values" in record ? <Badge tone="ok">{t("kept")}</Badge> : <Reason reject={record} />}
          </Td>
          {"values" in record ? (
            columns.map(({ filled }, index) => (
              <Td key={index} className={cn("font-mono text-xs", filled && "bg-accent-soft/50")}>
                {String(record.values[index] ?? "–")}
              </Td>
            ))
          ) : (
            <Td colSpan={columns.length} className="text-muted">
              <RecordText text={record.text} />
            </Td>
          )}
        </Tr>
      ))}
    </ListTable>
  );
}

interface TrialCardProps {
  dataset: string;
  hasRows: boolean;
  edited: Partial<Definition>;
}

export function TrialCard({ dataset, hasRows, edited }: TrialCardProps): ReactNode {
  const t = useTranslations("lookups.trial");
  const { check } = useFormAround();
  const [sample, setSample] = useState("");
  const input = { dataset, ...edited, sample: sample.trim() ? sample : undefined };
  const trial = useMutation({ mutationFn: (given: typeof input) => api("POST /datasets/:dataset/trial", given) });
  const isCurrent = JSON.stringify(trial.variables) === JSON.stringify(input);
  const run = (
    <Button size="sm" busy={trial.isPending} onClick={() => check(() => trial.mutate(input))}>
      <FlaskConical />
      {t("run")}
    </Button>
  );
  const rejected = trial.data?.records.filter((record) => "reason" in record).length ?? 0;
  return (
    <Card title={t("title")} description={t("description")} actions={run}>
      <SampleField hasRows={hasRows} value={sample} onChange={setSample} />
      {isCurrent && <ErrorNotice error={trial.error} />}
      {isCurrent && trial.data && (
        <>
          <p aria-live="polite">{t("summary", { kept: trial.data.records.length - rejected, rejected })}</p>
          <TrialTable trial={trial.data} />
        </>
      )}
    </Card>
  );
}
