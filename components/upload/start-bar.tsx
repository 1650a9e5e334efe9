"use client";

import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import type messages from "@/messages/en/upload.json";
import { itemName } from "./item-name";
import { withStartCalledOff } from "./queue/edits";
import type { PlannedItem } from "./queue/plan";
import { fileOf, isArriving, type QueueState } from "./queue/state";
import type { ReviewProps } from "./review";

type Summary = keyof (typeof messages)["summary"];

/** "Fits" is kept for a file of which nothing is known that would stop it. */
function summaryOf({ item, status, isCurrent }: PlannedItem): Summary {
  if (status === "unchecked" || !isCurrent) return "checking";
  if (status !== "ready") return status;
  const { dataset, columns, checked, continues, undecided } = item.check!.preview!;
  if (item.failure || (item.retries && !checked?.whole)) return "again";
  if (undecided) return "undecided";
  if (continues) return "continues";
  if (dataset.table) return "table";
  if (checked?.unreadable) return "rejects";
  if (!dataset.bound) return "creates";
  if (!columns.every(({ standing, provided }) => standing === "stored" && provided)) return "differs";
  return checked?.whole ? "fits" : "startFits";
}

/** A file that has yet to arrive is checked when it has, and starts only if it passes. */
function mayStart(state: QueueState, { item, status, isCurrent }: PlannedItem): boolean {
  if (status === "unchecked") return isArriving(fileOf(state, item));
  if (["failed", "interrupted"].includes(fileOf(state, item).state)) return false;
  // An import into an existing table cannot be undone, so it waits for the trial of the latest choices.
  return status !== "question" && (isCurrent || (status !== "imported" && !item.check!.preview!.dataset.table));
}

export function StartBar({ uploads: { queue, state }, shown, onShow }: ReviewProps): ReactNode {
  const t = useTranslations("upload");
  if (!state.planned.some(({ item }) => item.check?.preview)) return null;
  const open = state.planned.filter(({ item }) => !item.pending);
  const imported = open.filter(({ status }) => status === "imported");
  const loading = open.filter(({ status }) => status !== "imported");
  const mayStartAll = loading.length > 0 && open.every((each) => each.shared.draft.dataset && mayStart(state, each));
  const keysOf = (planned: PlannedItem[]): number[] => planned.map(({ item }) => item.key);
  const asking = open.filter((each) => each.status === "question" && each !== shown);
  const isStarting = open.length === 0;
  const { pending, requested, check } = shown.item;
  const file = fileOf(state, shown.item);
  const preview = check?.preview;

  function describe(): string {
    if (file.state === "failed" || file.state === "interrupted") return t("summary.stopped");
    if (pending) return t(file.state === "sent" ? "starting" : "startsWhenSent");
    const dataset = preview?.dataset.table ?? preview?.dataset.name ?? "";
    return t(`summary.${summaryOf(shown)}`, { dataset, count: preview?.columns.length ?? 0 });
  }

  return (
    <div className="sticky bottom-0 z-20 flex flex-wrap items-center justify-end gap-x-3 gap-y-2 rounded-lg border bg-surface py-2 pr-2 pl-4 shadow-float">
      <output className="mr-auto text-muted">
        <span>{describe()}</span>
        {asking.length > 0 && <span className="block text-warn">{t("othersAsk", { count: asking.length })}</span>}
      </output>
      {asking[0] && shown.status !== "question" && (
        <Button size="lg" className="max-w-80" onClick={() => onShow(asking[0]!.item.key)}>
          <span className="truncate">{t("goTo", { file: itemName(state, asking[0].item) })}</span>
        </Button>
      )}
      {pending && !requested && file.state !== "sent" && (
        <Button size="lg" onClick={() => queue.update((now) => withStartCalledOff(now, shown.item))}>
          {t("callOff")}
        </Button>
      )}
      {open.length > 1 && !pending && (
        <Button
          size="lg"
          busy={false}
          disabled={!preview || shown.status === "imported" || !mayStart(state, shown)}
          onClick={() => queue.start([shown.item.key])}
        >
          {t("importShown")}
        </Button>
      )}
      <Button
        size="lg"
        variant="primary"
        busy={isStarting}
        disabled={!isStarting && !mayStartAll}
        onClick={() => {
          queue.start(keysOf(loading));
          queue.remove(keysOf(imported));
        }}
      >
        {t("import", { count: Math.max(isStarting ? state.items.length : loading.length, 1) })}
      </Button>
    </div>
  );
}
