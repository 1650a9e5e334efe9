"use client";

import { keepPreviousData } from "@tanstack/react-query";
import { Inbox, ListChecks } from "lucide-react";
import { useTranslations } from "next-intl";
import { parseAsInteger, parseAsString, parseAsStringLiteral, useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { AfterImportFailures } from "@/components/after-import/notices";
import { useApi } from "@/components/api";
import { Button, ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { ListCard } from "@/components/ui/list-card";
import { Tabs } from "@/components/ui/tabs";
import { jobStates } from "@/lib/runtime/jobs/job";
import { FilterSelect } from "./filter-select";
import { ImportRow, useImportHeadings } from "./import-row";
import { UploadButton } from "./upload-button";
import { refreshMs } from "./work";

const size = 25;
const tabs = ["all", ...jobStates] as const;
const parameters = {
  state: parseAsStringLiteral(tabs).withDefault("all"),
  dataset: parseAsString,
  source: parseAsString,
  page: parseAsInteger.withDefault(1),
};

export function ImportBoard(): ReactNode {
  const t = useTranslations("monitor");
  const headings = useImportHeadings();
  const [{ state, dataset, source, page }, set] = useQueryStates(parameters, { history: "push" });
  const board = useApi(
    "GET /monitor/imports",
    {
      state: state === "all" ? undefined : [state],
      dataset: dataset ?? undefined,
      source: source ?? undefined,
      page,
      size,
    },
    {
      placeholderData: keepPreviousData,
      refetchInterval: ({ state: { data } }) => refreshMs(Boolean(data?.byState.running || data?.byState.queued)),
    },
  );
  const { byState, datasets = [], sources = [], setup } = board.data ?? {};
  const countOf = (tab: (typeof tabs)[number]): number | undefined =>
    byState && (tab === "all" ? Object.values(byState).reduce((sum, count) => sum + count, 0) : (byState[tab] ?? 0));

  const actions = (
    <>
      <FilterSelect
        label={t("dataset")}
        all={t("board.allDatasets")}
        value={dataset}
        options={datasets}
        onChange={(next) => set({ dataset: next, page: 1 })}
      />
      {(source || sources.length > 0) && (
        <FilterSelect
          label={t("source")}
          all={t("board.allSources")}
          value={source}
          options={sources}
          onChange={(next) => set({ source: next, page: 1 })}
        />
      )}
      <ButtonLink href="/imports/jobs">
        <ListChecks />
        {t("jobs.title")}
      </ButtonLink>
      <UploadButton dataset={dataset ?? undefined} />
    </>
  );
  const empty =
    datasets.length === 0 ? (
      <EmptyState icon={<Inbox />} title={t("board.empty")} description={t("board.emptyHint")}>
        <UploadButton />
      </EmptyState>
    ) : (
      <EmptyState icon={<Inbox />} title={t("board.noMatch")}>
        <Button onClick={() => set(null)}>{t("board.showAll")}</Button>
      </EmptyState>
    );
  return (
    <>
      <PageHeader title={t("board.title")} description={t("board.description")} actions={actions} />
      <AfterImportFailures />
      <Tabs
        label={t("columns.state")}
        value={state}
        onChange={(next) => set({ state: next, page: 1 })}
        tabs={tabs.map((value) => ({ value, label: t(`states.${value}`), count: countOf(value) }))}
      >
        <ListCard
          label={t("board.title")}
          headings={headings}
          query={board}
          paging={{ page, size, onPageChange: (next) => set({ page: next }) }}
          empty={empty}
          rows={({ imports, followed }) =>
            imports.map((view) => (
              <ImportRow
                key={view.id}
                view={view}
                standsFor={followed.find(({ importId }) => importId === view.id)?.imports}
              />
            ))
          }
        />
      </Tabs>
      {setup && (
        <p className="text-xs text-muted">
          {t("setup.line", { store: setup.store, lock: setup.redis ?? t("setup.inProcess") })}
        </p>
      )}
    </>
  );
}
