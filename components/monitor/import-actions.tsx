"use client";

import { Ban, RotateCw, Search, Undo2 } from "lucide-react";
import { useTranslations } from "next-intl";
import type { PropsWithChildren, ReactNode } from "react";
import { AfterImportUndoWarning } from "@/components/after-import/notices";
import { useApiMutation } from "@/components/api";
import { exploreHref } from "@/components/hrefs";
import { useHasRole } from "@/components/shell/caller";
import { Button, ButtonLink } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { useRemedyLinks } from "@/components/use-remedy-links";
import type { ImportDetail } from "@/lib/features/admin/monitor/imports";
import type { ImportView } from "@/lib/features/imports/import-view";
import { isFinished } from "@/lib/runtime/jobs/job";
import { ReopenButton } from "./failure-actions";
import { canReopen } from "./work";

const icons = { cancel: <Ban />, retry: <RotateCw />, undo: <Undo2 /> };

type ActionProps = PropsWithChildren<{ name: keyof typeof icons; view: ImportView }>;

function Action({ name, view, children }: ActionProps): ReactNode {
  const t = useTranslations(`monitor.${name}`);
  const act = useApiMutation(`POST /imports/:id/${name}`);
  const links = useRemedyLinks(view.dataset);
  const { id, file, dataset, counts } = view;
  return (
    <Confirm
      danger={name !== "retry"}
      trigger={
        <Button variant={name === "retry" && !canReopen(view) ? "primary" : "secondary"}>
          {icons[name]}
          {t("button")}
        </Button>
      }
      title={t("title", { file })}
      description={t("description", { dataset, ...counts })}
      confirmLabel={t("confirm")}
      closeLabel={t("leave")}
      onRemedy={links}
      onConfirm={() => act.mutateAsync({ id })}
    >
      {children}
    </Confirm>
  );
}

export function ImportActions({ view }: { view: ImportDetail }): ReactNode {
  const t = useTranslations("monitor");
  const { id, state, dataset, replaces, attached } = view;
  return (
    <>
      {useHasRole("operator") && (
        <>
          {!isFinished(view) && <Action name="cancel" view={view} />}
          {(state === "failed" || state === "cancelled") && view.fileKept && <Action name="retry" view={view} />}
          {state === "done" && !attached && (
            <Action name="undo" view={view}>
              {replaces && <p>{t("undo.restores", { id: String(replaces) })}</p>}
              <AfterImportUndoWarning dataset={dataset} />
            </Action>
          )}
        </>
      )}
      <ReopenButton work={view} variant={view.resolved ? "secondary" : "primary"} />
      {state === "done" && (
        <ButtonLink variant="primary" href={exploreHref(dataset, attached ? "" : `import=${id}`)}>
          <Search />
          {t(attached ? "story.exploreTable" : "story.explore")}
        </ButtonLink>
      )}
    </>
  );
}
