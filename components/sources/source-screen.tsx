"use client";

import { useTranslations } from "next-intl";
import Link from "next/link";
import { parseAsInteger, parseAsStringLiteral, useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { useApi } from "@/components/api";
import { Card } from "@/components/ui/card";
import { Fact, Facts } from "@/components/ui/facts";
import { Time, useFormat } from "@/components/ui/format";
import { Callout, ErrorNotice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { Tabs } from "@/components/ui/tabs";
import { DATASET_GONE } from "@/lib/features/sources/errors";
import type { SourceView } from "@/lib/features/sources/views";
import { unescaped } from "./form-values";
import { FailedFiles } from "./failed-files";
import { HealthBadge } from "./health-badge";
import { InboxTable } from "./inbox-table";
import { PollTable } from "./poll-table";
import { NextRuns, ScheduleWords } from "./schedule-words";
import { SourceActions } from "./source-actions";

const tabs = ["inbox", "polls", "failures"] as const;
const urlState = { tab: parseAsStringLiteral(tabs).withDefault("inbox"), page: parseAsInteger.withDefault(1) };

function Summary({ source }: { source: SourceView }): ReactNode {
  const t = useTranslations("sources");
  const { status, schedule, zone, marker, folders, dataset } = source;
  const moment = (at: string | null): ReactNode => (at ? <Time relative value={at} /> : "–");
  return (
    <Card>
      <div className="grid items-start gap-x-8 gap-y-2 lg:grid-cols-2">
        <Facts>
          <Fact label={t("columns.dataset")}>
            {dataset} ·{" "}
            <Link className="link" href={`/imports?${new URLSearchParams({ source: source.name })}`}>
              {t("seeImports")}
            </Link>
          </Fact>
          <Fact label={t("takes")}>{t("takesText", { pattern: source.pattern ?? "*", inbox: folders.inbox })}</Fact>
          <Fact label={t("whole")}>
            {source.follow
              ? t("byFollowing")
              : marker
                ? t("byMarker", { marker })
                : t("bySettling", { seconds: source.settleSeconds })}
          </Fact>
          <Fact label={t("afterwards")}>{source.readOnly || source.follow ? t("stays") : t("moves", folders)}</Fact>
        </Facts>
        <Facts>
          <Fact label={t("columns.schedule")}>
            <ScheduleWords cron={schedule} /> {schedule && <span className="text-muted">({zone})</span>}
          </Fact>
          {schedule && status.nextPollAt && (
            <Fact label={t("nextRuns")}>
              <NextRuns cron={schedule} zone={zone} from={status.nextPollAt} />
            </Fact>
          )}
          <Fact label={t("lastPoll")}>{moment(status.lastPollAt)}</Fact>
          <Fact label={t("columns.lastFile")}>{moment(status.lastFileAt)}</Fact>
        </Facts>
      </div>
    </Card>
  );
}

export function SourceScreen({ initial }: { initial: SourceView }): ReactNode {
  const t = useTranslations("sources");
  const format = useFormat();
  const { data: source = initial, error } = useApi(
    "GET /sources/:source",
    { source: initial.name },
    { refetchInterval: 2000 },
  );
  const [{ tab, page }, setUrl] = useQueryStates(urlState, { history: "push" });
  const paging = { page, size: 50, onPageChange: (next: number): void => void setUrl({ page: next }) };
  const { status } = source;
  return (
    <>
      <PageHeader
        title={source.name}
        back={{ href: "/sources", label: t("title") }}
        badge={<HealthBadge status={status} />}
        description={<span className="font-mono text-xs wrap-anywhere">{unescaped(source.url)}</span>}
        actions={<SourceActions source={source} />}
      />
      <ErrorNotice error={error} />
      <ErrorNotice
        title={t(status.error?.code === DATASET_GONE ? "waitsForDataset" : "lastPollFailed")}
        error={status.error}
      />
      <ErrorNotice tone="warn" title={t("pollWaits")} error={status.heldUpBy} />
      {status.failedFiles.length > 0 && (
        <Callout tone="danger" title={t("filesFailed", { count: status.failedFiles.length })}>
          <FailedFiles files={status.failedFiles} />
        </Callout>
      )}
      {status.health === "late" && (
        <Callout tone="warn">
          {t("lateText", { span: format.duration((source.expectEveryMinutes ?? 0) * 60_000) })}
        </Callout>
      )}
      <Summary source={source} />
      <Tabs
        label={source.name}
        tabs={tabs.map((value) => ({ value, label: t(value) }))}
        value={tab}
        onChange={(next) => void setUrl({ tab: next, page: 1 })}
      >
        {tab === "inbox" ? (
          <InboxTable source={source} paging={paging} />
        ) : (
          <PollTable key={tab} source={source.name} state={tab === "failures" ? "failed" : undefined} paging={paging} />
        )}
      </Tabs>
    </>
  );
}
