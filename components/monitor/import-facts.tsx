"use client";

import { useTranslations } from "next-intl";
import Link from "next/link";
import type { ReactNode } from "react";
import { datasetHref } from "@/components/hrefs";
import { useCallerName } from "@/components/people/caller-name";
import { Card } from "@/components/ui/card";
import { Fact, Facts } from "@/components/ui/facts";
import { Bytes, Duration, Time } from "@/components/ui/format";
import type { ImportDetail } from "@/lib/features/admin/monitor/imports";
import { importLink } from "./import-link";
import { SetupFacts } from "./setup-facts";
import { tookMs, useHasDatasetPage } from "./work";

function ImportLinks({ label, ids }: { label: string; ids: Array<number | null | undefined> }): ReactNode {
  const links = ids.flatMap((id) => (id ? <span key={id}>{importLink(id)(`#${id}`)} </span> : []));
  return links.length > 0 && <Fact label={label}>{links}</Fact>;
}

export function ImportFacts({ detail }: { detail: ImportDetail }): ReactNode {
  const t = useTranslations("monitor");
  const who = useCallerName();
  const { dataset, source, worker } = detail;
  const hasPage = useHasDatasetPage(detail);
  const took = tookMs(detail);
  return (
    <Card title={t("story.facts")}>
      <Facts>
        <Fact label={t("dataset")}>
          {hasPage ? (
            <Link href={datasetHref(dataset)} className="link">
              {dataset}
            </Link>
          ) : (
            dataset
          )}
        </Fact>
        {source && (
          <Fact label={t("source")}>
            <Link href={`/imports?${new URLSearchParams({ source })}`} className="link">
              {source}
            </Link>
          </Fact>
        )}
        <Fact label={t("story.startedBy")}>{who(detail.startedBy)}</Fact>
        <Fact label={t("columns.started")}>
          <Time value={detail.createdAt} />
        </Fact>
        {took !== undefined && (
          <Fact label={t("story.took")}>
            <Duration ms={took} />
          </Fact>
        )}
        <Fact label={t("story.size")}>
          <Bytes value={detail.bytes} />
        </Fact>
        <ImportLinks label={t("story.replaces")} ids={[detail.replaces]} />
        <ImportLinks label={t("story.replayOf")} ids={[detail.parentId]} />
        <ImportLinks label={t("story.replays")} ids={detail.replays} />
        {worker && <Fact label={t("story.worker")}>{worker}</Fact>}
        <SetupFacts setup={detail.setup} />
      </Facts>
    </Card>
  );
}
