"use client";

import { keepPreviousData } from "@tanstack/react-query";
import { Inbox } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useApi } from "@/components/api";
import { importLink } from "@/components/monitor/import-link";
import { Badge } from "@/components/ui/badge";
import { EmptyState } from "@/components/ui/empty-state";
import { Bytes, Time, useFormat } from "@/components/ui/format";
import { NoticeText } from "@/components/ui/notice";
import { ListCard } from "@/components/ui/list-card";
import type { Paging } from "@/components/ui/pagination";
import { Td, Tr } from "@/components/ui/table";
import type { InboxFileView, SourceView } from "@/lib/features/sources/views";

const tones = {
  badName: "danger",
  unmatched: "neutral",
  noMarker: "warn",
  loneMarker: "warn",
  settling: "warn",
  ready: "accent",
  taken: "accent",
  imported: "ok",
  failed: "danger",
} as const;

function Why({ file, source }: { file: InboxFileView; source: SourceView }): ReactNode {
  const t = useTranslations("sources.why");
  const format = useFormat();
  if (file.problem) return <NoticeText notice={file.problem} />;
  if (source.follow && (file.state === "settling" || file.state === "imported")) return t("followed");
  const id = file.behind ?? file.importId;
  return t.rich(file.behind ? "behind" : file.state === "taken" && !id ? "downloading" : file.state, {
    id: String(id),
    marker: file.name + source.marker,
    pattern: source.pattern ?? "*",
    time: file.readyAt ? format.time(file.readyAt) : "",
    link: importLink(Number(id)),
  });
}

export function InboxTable({ source, paging }: { source: SourceView; paging: Paging }): ReactNode {
  const t = useTranslations("sources");
  const input = { source: source.name, page: paging.page, size: paging.size };
  const query = useApi("GET /sources/:source/inbox", input, {
    refetchInterval: 2000,
    placeholderData: keepPreviousData,
  });
  const empty = t(
    source.status.health === "failing" ? "inboxUnknown" : source.status.lastPollAt ? "inboxEmpty" : "notPolled",
  );
  return (
    <ListCard
      label={t("inbox")}
      headings={[
        t("columns.file"),
        { numeric: t("columns.size") },
        t("columns.modified"),
        t("columns.state"),
        t("columns.why"),
      ]}
      query={query}
      paging={paging}
      empty={<EmptyState icon={<Inbox />} title={empty} />}
      rows={({ files }) =>
        files.map((file, index) => (
          <Tr key={index}>
            <Td className="min-w-40 font-mono text-xs wrap-anywhere">{file.name}</Td>
            <Td numeric>
              <Bytes value={file.size} />
            </Td>
            <Td>{file.modifiedAt && <Time value={file.modifiedAt} />}</Td>
            <Td>
              {source.follow && file.state === "settling" ? (
                <Badge tone="accent">{t("fileStates.growing")}</Badge>
              ) : (
                <Badge tone={tones[file.state]}>{t(`fileStates.${file.state}`)}</Badge>
              )}
            </Td>
            <Td className="min-w-64 text-muted">
              <Why file={file} source={source} />
            </Td>
          </Tr>
        ))
      }
    />
  );
}
