"use client";

import { Table2 } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useApi } from "@/components/api";
import { UploadButton } from "@/components/monitor/upload-button";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { TextField } from "@/components/ui/form-fields";
import { Bytes, Count } from "@/components/ui/format";
import { ListTable } from "@/components/ui/list-table";
import { Loaded } from "@/components/ui/loaded";
import { Callout } from "@/components/ui/notice";
import { Td, Tr } from "@/components/ui/table";
import { numberIn } from "@/components/ui/typed-number";
import { definitionSchema } from "@/lib/core/dataset/definition";
import { firstKeptMonth } from "@/lib/core/dataset/kept-months";
import type { VersionedDefinition } from "@/lib/features/datasets/describe";
import type { ShardView } from "@/lib/features/datasets/shard-list";
import { DefinitionForm } from "./definition-form";
import { useDefinitionForm } from "./use-definition-form";

function ShardTable({ shards, expiring }: { shards: ShardView[]; expiring: ShardView[] }): ReactNode {
  const t = useTranslations("datasets");
  const most = Math.max(1, ...shards.map(({ rows }) => rows));
  return (
    <ListTable
      label={t("shards")}
      frameClassName="max-h-[70vh]"
      headings={[t("table"), { numeric: t("rows") }, t("share"), { numeric: t("size") }]}
    >
      {shards.map((shard) => (
        <Tr key={shard.table}>
          <Td className="whitespace-nowrap">
            <span className="font-mono text-xs">{shard.table}</span>{" "}
            {expiring.includes(shard) && <Badge tone="danger">{t("retention.goes")}</Badge>}
          </Td>
          <Td numeric>
            <Count value={shard.rows} />
          </Td>
          <Td className="w-2/5">
            <div
              className="h-1.5 min-w-0.5 rounded-full bg-chart-1"
              style={{ width: `${(shard.rows / most) * 100}%` }}
            />
          </Td>
          <Td numeric className="text-muted">
            <Bytes value={shard.bytes} />
          </Td>
        </Tr>
      ))}
    </ListTable>
  );
}

export function ShardsPanel({ stored }: { stored: VersionedDefinition }): ReactNode {
  const t = useTranslations("datasets");
  const { definition } = stored;
  const form = useDefinitionForm(stored, {
    valuesOf: ({ retainMonths }) => ({ retainMonths: String(retainMonths ?? "") }),
    changeOf: ({ retainMonths }) => ({ retainMonths: numberIn(retainMonths) ?? null }),
  });
  // The page loads this query. During an edit it is refreshed, so that the count of expiring rows stays current.
  const polling = { enabled: form.isUnsaved, refetchInterval: 2000 };
  const query = useApi("GET /datasets/:dataset/shards", { dataset: definition.name }, polling);
  const months = definitionSchema.shape.retainMonths.safeParse(numberIn(form.hookForm.watch("retainMonths"))).data;
  const firstKept = months ? firstKeptMonth(months, definition.zone ?? "UTC") : "";
  const expiring = query.data?.shards.filter(({ month }) => month < firstKept) ?? [];
  const effect = {
    month: firstKept.replace("_", "-"),
    shards: expiring.length,
    rows: expiring.reduce((sum, { rows }) => sum + rows, 0),
  };
  if (definition.table) {
    const { name: pattern, writable } = definition.table;
    return (
      <Card
        flush
        title={t("attached.tables")}
        description={t(`attached.${writable ? "writable" : "readOnly"}`, { pattern })}
      >
        <Loaded query={query}>{({ shards }) => <ShardTable shards={shards} expiring={[]} />}</Loaded>
      </Card>
    );
  }
  return (
    <div className="grid items-start gap-4 lg:grid-cols-[minmax(0,1fr)_24rem]">
      <Card flush title={t("shards")} description={t("shardsDescription", { name: definition.name })}>
        <Loaded query={query}>
          {({ shards }) =>
            shards.length > 0 ? (
              <ShardTable shards={shards} expiring={expiring} />
            ) : (
              <EmptyState icon={<Table2 />} title={t("noRows")}>
                <UploadButton dataset={definition.name} />
              </EmptyState>
            )
          }
        </Loaded>
      </Card>
      <DefinitionForm form={form}>
        <Card title={t("retention.title")}>
          {definition.time === null ? (
            <p className="text-muted">{t("retention.needsTime")}</p>
          ) : (
            <TextField
              name="retainMonths"
              label={t("retention.label")}
              hint={t("retention.hint")}
              inputMode="numeric"
              placeholder={t("retention.off")}
            />
          )}
          {firstKept && (
            <Callout tone={expiring.length > 0 ? "warn" : "neutral"}>{t("retention.effect", effect)}</Callout>
          )}
        </Card>
      </DefinitionForm>
    </div>
  );
}
