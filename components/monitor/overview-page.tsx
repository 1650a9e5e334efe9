"use client";

import { keepPreviousData } from "@tanstack/react-query";
import { useTranslations } from "next-intl";
import Link from "next/link";
import { type ReactNode, useEffect } from "react";
import { AfterImportFailures } from "@/components/after-import/notices";
import { useApi } from "@/components/api";
import { exploreHref } from "@/components/hrefs";
import { Card } from "@/components/ui/card";
import { Stat } from "@/components/ui/facts";
import { Count, useZone } from "@/components/ui/format";
import { ErrorNotice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { Skeleton } from "@/components/ui/skeleton";
import type { Overview } from "@/lib/features/admin/monitor/overview";
import type { DatasetSummary } from "@/lib/features/datasets/describe";
import { DaysChart } from "./charts";
import { UploadButton } from "./upload-button";
import { Welcome } from "./welcome";
import { isImport, refreshMs } from "./work";
import { WorkList } from "./work-list";
import { WorkersCard } from "./workers-card";

const LARGEST = 6;
const SLOW_REFRESH_MS = 60_000;

function Largest({ datasets }: { datasets: DatasetSummary[] }): ReactNode {
  const t = useTranslations("monitor.overview");
  return (
    <Card flush title={t("largest")}>
      <ul className="divide-y">
        {datasets
          .toSorted((a, b) => (b.rows ?? 0) - (a.rows ?? 0))
          .slice(0, LARGEST)
          .map(({ name, rows }) => (
            <li key={name} className="flex justify-between gap-4 px-4 py-2">
              <Link
                href={exploreHref(name)}
                prefetch={false}
                className="truncate font-medium text-accent hover:underline"
              >
                {name}
              </Link>
              {rows !== null && <Count value={rows} className="text-muted" />}
            </li>
          ))}
      </ul>
    </Card>
  );
}

export function OverviewPage(props: { first: Overview; datasets: { datasets: DatasetSummary[] } }): ReactNode {
  const t = useTranslations("monitor.overview");
  const query = useApi(
    "GET /monitor",
    {},
    { initialData: props.first, refetchInterval: ({ state }) => refreshMs(Boolean(state.data?.open.total)) },
  );
  const stored = useApi("GET /datasets", {}, { initialData: props.datasets, refetchInterval: SLOW_REFRESH_MS });
  const history = useApi(
    "GET /monitor/days",
    { zone: useZone() },
    {
      placeholderData: keepPreviousData,
      refetchInterval: ({ state }) => (state.error ? refreshMs(false) : SLOW_REFRESH_MS),
    },
  );
  const overview = query.data ?? props.first;
  const { open, failures, latest } = overview;
  const { datasets } = stored.data ?? props.datasets;
  const days = history.data?.days;

  // The totals are costly to fetch, so they refresh slowly, and at once when an import is published.
  const landed = latest.map(({ id }) => id).join();
  const [{ refetch: refetchStored }, { refetch: refetchHistory }] = [stored, history];
  useEffect(() => {
    for (const refetch of [refetchStored, refetchHistory]) if (landed) void refetch({ cancelRefetch: false });
  }, [landed, refetchStored, refetchHistory]);

  const listOf = ({ first }: Overview["open"], state: string): string =>
    `${first.some(isImport) ? "/imports" : "/imports/jobs"}?state=${state}`;
  const failureList = failures.total > 0 && (
    <WorkList
      title={t("failures")}
      items={failures.first}
      href={failures.first.every(({ state }) => state === "failed") ? listOf(failures, "failed") : "/imports"}
    />
  );
  return (
    <>
      <PageHeader title={t("title")} actions={datasets.length > 0 && <UploadButton />} />
      <AfterImportFailures />
      <ErrorNotice error={query.error ?? history.error} onRetry={query.error ? query.refetch : history.refetch} />
      {datasets.length === 0 ? (
        <>
          {failureList}
          <Welcome />
        </>
      ) : (
        <>
          <Card>
            <div className="grid grid-cols-2 gap-4 md:grid-cols-4 md:*:not-first:border-l md:*:not-first:pl-5">
              <Stat label={t("stored")} note={t("inDatasets", { count: datasets.length })}>
                <Count value={datasets.reduce((sum, { rows }) => sum + (rows ?? 0), 0)} />
              </Stat>
              <Stat label={t("today")} note={days && t("inImports", { count: days.at(-1)!.imports })}>
                {days ? <Count value={days.at(-1)!.rows} /> : <Skeleton className="my-1.5 w-24" />}
              </Stat>
              <Stat label={t("open")}>
                <Count value={open.total} />
              </Stat>
              <Stat label={t("failed")} note={t("lastWeek")}>
                <Count value={failures.total} className={failures.total > 0 ? "text-danger" : undefined} />
              </Stat>
            </div>
          </Card>
          <div className="grid items-start gap-4 lg:grid-cols-[minmax(0,1fr)_22rem]">
            <div className="flex min-w-0 flex-col gap-4">
              {failureList}
              <WorkList
                title={t("open")}
                items={open.first}
                empty={t("idle")}
                href={listOf(open, open.first.at(-1)?.state ?? "running")}
              />
              <Card title={t("days")}>{days ? <DaysChart days={days} /> : <Skeleton className="h-44" />}</Card>
              <WorkList title={t("latest")} items={latest} empty={t("noImports")} href="/imports" />
            </div>
            <div className="flex min-w-0 flex-col gap-4">
              <Largest datasets={datasets} />
              <WorkersCard overview={overview} />
            </div>
          </div>
        </>
      )}
    </>
  );
}
