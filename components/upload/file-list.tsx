"use client";

import { ArrowRight, FileText, Plus, X } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { cn } from "@/components/ui/cn";
import { Confirm } from "@/components/ui/confirm";
import { Bytes, useFormat } from "@/components/ui/format";
import { Callout, ErrorNotice } from "@/components/ui/notice";
import { Progress } from "@/components/ui/progress";
import type { Tone } from "@/components/ui/tone";
import { FilePicker } from "./file-picker";
import { itemName } from "./item-name";
import type { PlannedItem, Status } from "./queue/plan";
import { fileOf, type UploadedFile } from "./queue/state";
import type { ReviewProps } from "./review";
import { type Uploads, useShareSent } from "./use-uploads";

interface FileListProps extends ReviewProps {
  onFiles(this: void, files: File[]): void;
  /** Files are being dragged over the page. */
  over: boolean;
}

const tones: Record<Status, Tone> = {
  unchecked: "neutral",
  question: "warn",
  imported: "neutral",
  lookalike: "warn",
  ready: "ok",
};

function StatusBadge({ planned: { item, status }, file }: { planned: PlannedItem; file: UploadedFile }): ReactNode {
  const t = useTranslations("upload.state");
  if (file.state === "failed" || file.state === "interrupted") return <Badge tone="danger">{t("failed")}</Badge>;
  if (item.pending) return <Badge tone="accent">{t(file.state === "sent" ? "starting" : "pending")}</Badge>;
  if (status === "ready" && item.failure) return <Badge tone="warn">{t("failedBefore")}</Badge>;
  if (status === "unchecked" && file.state !== "sent") return <Badge>{t(file.state)}</Badge>;
  return <Badge tone={tones[status]}>{t(status)}</Badge>;
}

function FileProgress({ uploads: { queue, state }, file }: { uploads: Uploads; file: UploadedFile }): ReactNode {
  const [format, share] = [useFormat(), useShareSent(queue, [file])];
  return (
    <>
      <Progress label={file.name} value={share} active={state.outage === undefined} className="w-1/5 shrink-0" />
      <span className="w-9 shrink-0 text-right text-muted tabular-nums">{format.percent(share)}</span>
    </>
  );
}

function Row({
  uploads: { queue, state },
  planned,
  shown,
  onShow,
  onFiles,
}: FileListProps & { planned: PlannedItem }): ReactNode {
  const t = useTranslations("upload");
  const { item, shared } = planned;
  const [file, name] = [fileOf(state, item), itemName(state, item)];
  const isOneOfMany = state.items.length > 1;
  const chooseAgain = (
    <FilePicker multiple size="sm" onFiles={onFiles}>
      {t("chooseAgain")}
    </FilePicker>
  );
  return (
    <li className={cn("pr-2 pl-4", planned === shown && isOneOfMany && "bg-accent-soft")}>
      <div className="flex items-center gap-3">
        <button
          type="button"
          aria-pressed={planned === shown}
          onClick={() => onShow(item.key)}
          className="flex h-10 min-w-0 grow items-center gap-2 text-left -outline-offset-2"
        >
          <FileText className="text-muted" />
          <span className="truncate font-medium">{name}</span>
          {!item.entry && <Bytes value={file.size} className="shrink-0 text-muted" />}
          {isOneOfMany && item.placed && shared.draft.dataset && (
            <span className="flex min-w-0 items-center gap-1 text-muted max-sm:hidden">
              <ArrowRight className="size-3.5" />
              <span className="truncate">{shared.draft.dataset}</span>
            </span>
          )}
        </button>
        {file.state === "sending" && <FileProgress uploads={{ queue, state }} file={file} />}
        <StatusBadge planned={planned} file={file} />
        <Button
          variant="ghost"
          size="icon"
          aria-label={t("removeFile", { file: name })}
          disabled={item.requested !== undefined}
          onClick={() => queue.remove([item.key])}
        >
          <X />
        </Button>
      </div>
      {file.state === "interrupted" && (
        <Callout tone="warn" action={chooseAgain} className="mr-2 mb-3">
          {t("interrupted")}
        </Callout>
      )}
      <ErrorNotice
        error={file.error}
        onRetry={queue.canResend(file) ? () => queue.resend(file) : undefined}
        className="mr-2 mb-3"
      />
    </li>
  );
}

export function FileList(props: FileListProps): ReactNode {
  const t = useTranslations("upload");
  const { queue, state } = props.uploads;
  const removable = state.items.filter(({ requested }) => !requested).map(({ key }) => key);
  const actions = (
    <>
      {removable.length > 2 && (
        <Confirm
          danger
          trigger={
            <Button size="sm" variant="ghost">
              {t("removeAll")}
            </Button>
          }
          title={t("removeAllTitle", { count: removable.length })}
          description={t("removeAllWhy")}
          confirmLabel={t("removeAll")}
          onConfirm={async () => queue.remove(removable)}
        />
      )}
      <FilePicker multiple onFiles={props.onFiles} size="sm">
        <Plus />
        {t("addFiles")}
      </FilePicker>
    </>
  );
  return (
    <Card
      flush
      title={t("files", { count: state.items.length })}
      actions={actions}
      className={cn(props.over && "border-accent")}
    >
      <ul className="max-h-64 divide-y overflow-y-auto">
        {state.planned.map((planned) => (
          <Row key={planned.item.key} {...props} planned={planned} />
        ))}
      </ul>
    </Card>
  );
}
