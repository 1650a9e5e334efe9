"use client";

import { keepPreviousData } from "@tanstack/react-query";
import { CircleCheck, Download, FileUp, Repeat } from "lucide-react";
import { useLocale, useTranslations } from "next-intl";
import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { useApi } from "@/components/api";
import { FilterSelect } from "@/components/monitor/filter-select";
import { WaitText } from "@/components/monitor/wait-text";
import { useHasRole } from "@/components/shell/caller";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Checkbox } from "@/components/ui/checkbox";
import { EmptyState } from "@/components/ui/empty-state";
import { useFormat } from "@/components/ui/format";
import { Loaded } from "@/components/ui/loaded";
import { Callout, ErrorNotice } from "@/components/ui/notice";
import { Pagination } from "@/components/ui/pagination";
import { FilePicker } from "@/components/upload/file-picker";
import { useDownload } from "@/components/use-download";
import { useRemedyLinks } from "@/components/use-remedy-links";
import type { ValueCounts } from "@/lib/features/imports/rejects/list";
import type { Selection } from "@/lib/features/imports/rejects/selection";
import { reasonText } from "@/lib/formats/reasons";
import { urlOf } from "@/server/api/client";
import { CellTable } from "./cell-table";
import { Commonest } from "./commonest";
import { RejectTable } from "./reject-table";
import { type Replay, useReplay } from "./use-replay";

export interface RejectView {
  reason: string | null;
  column: string | null;
  page: number;
}

interface RejectCardProps {
  scope: Omit<Selection, "reason" | "column">;
  view: RejectView;
  onChange(change: Partial<RejectView>, options?: { history: "replace" }): void;
  size: number;
  title?: string;
}

function Actions({ replay, onDownload }: { replay: Replay; onDownload(): void }): ReactNode {
  const t = useTranslations("rejects");
  const mayReplay = useHasRole("operator");
  const { isPending, variables: corrected, mutate } = replay;
  return (
    <div className="ml-auto flex flex-wrap gap-2">
      <Button onClick={onDownload}>
        <Download />
        {t("download")}
      </Button>
      {mayReplay && (
        <>
          <FilePicker
            busy={isPending && corrected instanceof File}
            disabled={isPending}
            onFiles={([file]) => mutate(file)}
          >
            <FileUp />
            {t("sendBack")}
          </FilePicker>
          <Button
            variant="primary"
            title={t("replayHint")}
            busy={isPending && !corrected}
            disabled={isPending && Boolean(corrected)}
            onClick={() => mutate(undefined)}
          >
            <Repeat />
            {t("replay")}
          </Button>
        </>
      )}
    </div>
  );
}

/** Open rejects, with their filters and the buttons to replay them, corrected or as they are. */
export function RejectCard({ scope, view, onChange, size, title }: RejectCardProps): ReactNode {
  const t = useTranslations("rejects");
  const [format, locale] = [useFormat(), useLocale()];
  const selection = { ...scope, reason: view.reason ?? undefined, column: view.column ?? undefined };
  const query = useApi(
    "GET /datasets/:dataset/rejects",
    { ...selection, page: view.page, size },
    { placeholderData: keepPreviousData },
  );
  const replay = useReplay(selection);
  const [asText, setAsText] = useState(false);
  const withImport = scope.import === undefined;
  const { total = 0, reasons = [], columns = [] } = query.data ?? {};
  const [mayChange, links] = [useHasRole("operator"), useRemedyLinks(scope.dataset)];
  const download = useDownload();
  const downloadRejects = (): void => download.start(urlOf("GET /datasets/:dataset/rejects/sheet", selection));

  // The list shrinks as rejects are closed, and may no longer reach the page on show.
  const lastPage = Math.max(Math.ceil(total / size), 1);
  const isPastEnd = query.isSuccess && !query.isPlaceholderData && view.page > lastPage;
  const showLastPage = useEffectEvent(() => onChange({ page: lastPage }, { history: "replace" }));
  useEffect(() => void (isPastEnd && showLastPage()), [isPastEnd]);

  // What the last replay did says nothing about other rejects.
  const forgetReplay = useEffectEvent(() => replay.isPending || replay.reset());
  useEffect(() => void forgetReplay(), [view.reason, view.column, scope.from, scope.to]);

  const narrowed = Boolean(view.reason ?? view.column);
  const filter = (by: "reason" | "column", counts: ValueCounts, nameOf: (value: string) => string): ReactNode => (
    <FilterSelect
      label={t(by)}
      all={t(`all.${by}`)}
      value={view[by]}
      options={counts.map(({ value }) => value)}
      nameOf={(option) =>
        `${nameOf(option)} (${format.count(counts.find(({ value }) => value === option)?.count ?? 0)})`
      }
      onChange={(value) => onChange({ [by]: value, page: 1 })}
    />
  );
  const pages = total > 0 && (
    <Pagination page={view.page} size={size} total={total} onPageChange={(page) => onChange({ page })} />
  );
  return (
    <Card flush title={title} footer={pages}>
      {(total > 0 || narrowed) && (
        <div className="flex flex-wrap items-center gap-2 border-b px-4 py-2">
          {filter("reason", reasons, (reason) => reasonText(reason, locale))}
          {filter("column", columns, String)}
          <Checkbox label={t("asText")} checked={asText} onCheckedChange={setAsText} />
          {total > 0 && <Actions replay={replay} onDownload={downloadRejects} />}
        </div>
      )}
      {total > 1 && (
        <Commonest
          selection={selection}
          total={total}
          reasons={reasons}
          onReason={(reason) => onChange({ reason, page: 1 })}
        />
      )}
      <ErrorNotice error={total > 0 && replay.error} onRemedy={{ ...links, downloadRejects }} className="m-4" />
      {download.refusal}
      <div aria-live="polite">
        {(replay.job?.wait ?? replay.job?.heldUpBy) && (
          <Callout className="m-4">
            <WaitText work={replay.job} />
          </Callout>
        )}
        {replay.data && (replay.data.loaded > 0 || total > 0) && (
          <Callout tone={replay.data.loaded > 0 ? "ok" : "warn"} className="m-4">
            {t(replay.data.loaded > 0 ? "replayed" : "nothingReplayed", { ...replay.data })}
          </Callout>
        )}
      </div>
      <Loaded query={query}>
        {({ rejects }) =>
          total === 0 ? (
            <EmptyState
              icon={<CircleCheck />}
              title={t(narrowed || scope.from || scope.to ? "noMatch" : "none")}
              description={t("about")}
            />
          ) : asText ? (
            <RejectTable rejects={rejects} withImport={withImport} mayDismiss={mayChange} />
          ) : (
            <CellTable rejects={rejects} withImport={withImport} replay={replay} />
          )
        }
      </Loaded>
    </Card>
  );
}
