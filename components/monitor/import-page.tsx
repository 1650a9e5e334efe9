"use client";

import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useApi } from "@/components/api";
import { ImportRejects } from "@/components/rejects/import-rejects";
import { Card } from "@/components/ui/card";
import { useFormat } from "@/components/ui/format";
import { ErrorNotice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import type { ImportDetail } from "@/lib/features/admin/monitor/imports";
import { throughput } from "@/lib/features/admin/monitor/throughput";
import { withoutIdleTime } from "@/lib/features/admin/monitor/timeline";
import { isFinished } from "@/lib/runtime/jobs/job";
import { ThroughputChart } from "./charts";
import { ImportActions } from "./import-actions";
import { ImportFacts } from "./import-facts";
import { ImportMonths } from "./import-months";
import { ImportNotices } from "./import-notices";
import { ImportMeter, ImportSum } from "./import-sum";
import { ImportTimeline } from "./import-timeline";
import { StateBadge } from "./state-badge";
import { importRefreshMs, rateOf } from "./work";

function Throughput({ detail }: { detail: ImportDetail }): ReactNode {
  const t = useTranslations("monitor.story");
  const format = useFormat();
  const points = throughput(withoutIdleTime(detail.progress?.samples ?? [], detail.events));
  const rate = rateOf(detail);
  const average = rate ? t("average", { rate: format.count(rate) }) : undefined;
  return (
    <Card title={t("throughput")} actions={<span className="text-muted">{average}</span>}>
      {points.length > 1 ? (
        <ThroughputChart points={points} />
      ) : (
        <p className="py-4 text-center text-muted">{t(isFinished(detail) ? "tooShort" : "noPaceYet")}</p>
      )}
    </Card>
  );
}

export function ImportPage({ first }: { first: ImportDetail }): ReactNode {
  const t = useTranslations("monitor");
  const query = useApi(
    "GET /monitor/imports/:id",
    { id: first.id },
    { initialData: first, refetchInterval: ({ state: { data = first } }) => importRefreshMs(data) },
  );
  const detail = query.data ?? first;
  const published = detail.state === "done" || detail.state === "undone";
  const begun = detail.state === "running" || Boolean(detail.progress?.rows);
  return (
    <>
      <PageHeader
        title={detail.file}
        badge={<StateBadge work={detail} />}
        back={{ href: "/imports", label: t("board.title") }}
        description={t("story.description", { id: String(detail.id), dataset: detail.dataset })}
        actions={<ImportActions view={detail} />}
      />
      <ErrorNotice error={query.error} onRetry={query.refetch} />
      <ImportNotices detail={detail} />
      {published ? <ImportSum view={detail} /> : begun && <ImportMeter view={detail} />}
      <ImportRejects view={detail} />
      <div className="grid items-start gap-4 lg:grid-cols-[minmax(0,1fr)_22rem]">
        <div className="flex min-w-0 flex-col gap-4">
          <Throughput detail={detail} />
          <ImportMonths months={detail.months} />
        </div>
        <div className="flex min-w-0 flex-col gap-4">
          <ImportTimeline detail={detail} />
          <ImportFacts detail={detail} />
        </div>
      </div>
    </>
  );
}
