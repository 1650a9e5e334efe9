"use client";

import { useQueryClient } from "@tanstack/react-query";
import { Inbox } from "lucide-react";
import { useTranslations } from "next-intl";
import { useRouter } from "next/navigation";
import { type ReactNode, useEffect } from "react";
import { refetchFailed, useApi } from "@/components/api";
import { exploreHref } from "@/components/hrefs";
import { UploadButton } from "@/components/monitor/upload-button";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { optionsOf } from "@/components/ui/form-fields";
import { Select } from "@/components/ui/input";
import { ErrorNotice } from "@/components/ui/notice";
import { PageTitle } from "@/components/ui/page-header";
import { SkeletonRows } from "@/components/ui/skeleton";
import { useRemedyLinks } from "@/components/use-remedy-links";
import type { Outline } from "@/lib/core/query/replies";
import { AttachedStatus } from "./attached-status";
import { ExportMenu } from "./export-menu";
import { Facets } from "./facets";
import { Help } from "./help";
import { LiveSwitch } from "./live-switch";
import { QueryBar } from "./query-bar";
import { Results } from "./results";
import { SavedViews } from "./saved-views";
import { ScopeProvider } from "./scope";
import { TimePicker } from "./time-picker";
import { followsNewRows, useUrlState } from "./url-state";

const [WATCH_MS, LIVE_MS] = [5000, 1000];

interface ExplorerProps {
  dataset: string;
  datasets: string[];
  /** Absent while the server of attached tables cannot answer. */
  initial?: Outline;
}

function Header({ dataset, datasets, children }: ExplorerProps & { children?: ReactNode }): ReactNode {
  const t = useTranslations("explore");
  const router = useRouter();
  return (
    <header className="flex flex-wrap items-center gap-2">
      <PageTitle title={`${dataset} · ${t("title")}`} />
      <h1 className="mr-1 text-xl/8 font-semibold tracking-tight">{t("title")}</h1>
      <Select
        aria-label={t("dataset")}
        className="mr-auto max-w-56 font-medium"
        value={dataset}
        onChange={(event) => router.push(exploreHref(event.target.value))}
      >
        {optionsOf(datasets, String)}
      </Select>
      {children}
    </header>
  );
}

export function Explorer({ dataset, datasets, initial }: ExplorerProps): ReactNode {
  const t = useTranslations("explore");
  const [[url], queries] = [useUrlState(), useQueryClient()];
  const watch = useApi(
    "GET /datasets/:dataset/outline",
    { dataset },
    {
      initialData: initial,
      // Polling stops while the tab is hidden.
      refetchInterval: ({ state }) =>
        !state.error && (followsNewRows(url) || state.data?.attached?.counting) ? LIVE_MS : WATCH_MS,
      gcTime: 0,
    },
  );
  const links = useRemedyLinks(dataset);
  const isDown = watch.isError;
  useEffect(() => {
    // What failed during an outage is asked again once that is over.
    if (!isDown) refetchFailed(queries);
  }, [isDown, queries]);

  const latest = watch.data;
  if (!latest) {
    return (
      <div className="flex flex-col gap-3">
        <Header dataset={dataset} datasets={datasets} />
        {watch.error ? (
          <ErrorNotice error={watch.error} onRetry={watch.refetch} onRemedy={links} />
        ) : (
          <SkeletonRows rows={10} />
        )}
      </div>
    );
  }
  const hasColumns = latest.columns.length > 0;
  return (
    <ScopeProvider latest={latest}>
      <div className="flex flex-col gap-3 lg:h-[calc(100dvh-2.5rem)] lg:min-h-140">
        <Header dataset={dataset} datasets={datasets}>
          {latest.attached && <AttachedStatus status={latest.attached} />}
          {hasColumns && (
            <div className="flex flex-wrap gap-2">
              <LiveSwitch />
              <SavedViews />
              <ExportMenu />
              <Help />
            </div>
          )}
        </Header>
        <ErrorNotice error={watch.error} onRetry={watch.refetch} onRemedy={links} />
        {hasColumns ? (
          <>
            <div className="flex flex-wrap items-start gap-2">
              <QueryBar />
              {latest.time !== null && <TimePicker />}
            </div>
            <div className="flex min-h-0 grow gap-3 max-lg:flex-col">
              <Facets indexed={latest.indexed} />
              <Results latest={latest} />
            </div>
          </>
        ) : (
          <Card className="grow">
            <EmptyState icon={<Inbox />} title={t("noRows.title")} description={t("noRows.description")}>
              <UploadButton dataset={dataset} />
              <ButtonLink href={`/imports?${new URLSearchParams({ dataset })}`}>{t("noRows.imports")}</ButtonLink>
            </EmptyState>
          </Card>
        )}
      </div>
    </ScopeProvider>
  );
}
