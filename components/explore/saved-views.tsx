"use client";

import { Bookmark, Trash2 } from "lucide-react";
import { useTranslations } from "next-intl";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { useApi, useApiMutation } from "@/components/api";
import { exploreHref } from "@/components/hrefs";
import { useCallerName } from "@/components/people/caller-name";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { ErrorNotice } from "@/components/ui/notice";
import { Popover } from "@/components/ui/popover";
import { SkeletonRows } from "@/components/ui/skeleton";
import { SaveViewForm } from "./save-view-form";
import { useScope } from "./scope";

export function SavedViews(): ReactNode {
  const t = useTranslations("explore.saved");
  const [open, setOpen] = useState(false);
  const trigger = (
    <Button>
      <Bookmark />
      <span className="max-sm:sr-only">{t("title")}</span>
    </Button>
  );
  return (
    <Popover
      trigger={trigger}
      label={t("title")}
      align="end"
      open={open}
      onOpenChange={setOpen}
      className="z-30 w-88 p-2"
    >
      <ViewList onChosen={() => setOpen(false)} />
    </Popover>
  );
}

function ViewList({ onChosen }: { onChosen(): void }): ReactNode {
  const t = useTranslations("explore.saved");
  const common = useTranslations("common");
  const who = useCallerName();
  const { dataset } = useScope().selection;
  const views = useApi("GET /datasets/:dataset/views", { dataset });
  const remove = useApiMutation("DELETE /datasets/:dataset/views/:id");

  return (
    <div className="flex flex-col gap-2">
      <SaveViewForm dataset={dataset} />
      <ErrorNotice error={views.error} onRetry={views.refetch} />
      {views.isPending && <SkeletonRows rows={2} />}
      {views.data?.views.length === 0 && <p className="px-1 text-xs text-muted">{t("none")}</p>}
      <ul className="empty:hidden">
        {views.data?.views.map((view) => (
          <li key={view.id} className="flex items-center rounded-md hover:bg-sunken">
            <Link
              href={exploreHref(dataset, view.search)}
              prefetch={false}
              className="min-w-0 grow rounded-md px-2 py-1"
              onClick={onChosen}
            >
              <span className="block truncate font-medium">{view.name}</span>
              <span className="block truncate text-xs text-muted">
                {[who(view.savedBy), new URLSearchParams(view.search).get("where")].filter(Boolean).join(" · ")}
              </span>
            </Link>
            {view.mayChange && (
              <Confirm
                danger
                title={t("removeTitle", { name: view.name })}
                description={t("removeText")}
                confirmLabel={common("delete")}
                onConfirm={() => remove.mutateAsync({ dataset, id: view.id })}
                trigger={
                  <Button variant="ghost" size="icon" aria-label={t("remove", { name: view.name })}>
                    <Trash2 />
                  </Button>
                }
              />
            )}
          </li>
        ))}
      </ul>
    </div>
  );
}
