"use client";

import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useApi, useApiMutation } from "@/components/api";
import { useHasRole } from "@/components/shell/caller";
import { Button } from "@/components/ui/button";
import { Callout, NoticeText } from "@/components/ui/notice";
import { useToast } from "@/components/ui/toast";
import type { FailedRun } from "@/lib/features/imports/after-import/status";

function FailureNotice({ dataset, importId, waiting, error }: FailedRun): ReactNode {
  const t = useTranslations("afterImport");
  const toast = useToast();
  const retry = useApiMutation("POST /datasets/:dataset/after-import/retry", { onError: toast.error });
  const job = useApi("GET /jobs/:id", { id: retry.data?.id ?? 0, waitMs: 30_000 }, { enabled: retry.isSuccess });
  const action = useHasRole("operator") && (
    <Button size="sm" busy={retry.isPending || job.isLoading} onClick={() => retry.mutate({ dataset })}>
      {t("retry")}
    </Button>
  );
  return (
    <Callout tone="danger" title={t("heldTitle", { id: String(importId) })} action={action}>
      <NoticeText notice={error} />
      <p className="text-muted">{t("held", { count: waiting })}</p>
    </Callout>
  );
}

/** The failed runs that block later imports' SQL: of one dataset, or of all. */
export function AfterImportFailures({ dataset }: { dataset?: string }): ReactNode {
  const { data } = useApi("GET /after-import", {}, { refetchInterval: 3000 });
  return data?.holds
    .filter((run) => !dataset || run.dataset === dataset)
    .map((run) => <FailureNotice key={run.importId} {...run} />);
}

export function AfterImportUndoWarning({ dataset }: { dataset: string }): ReactNode {
  const t = useTranslations("afterImport");
  const { data } = useApi("GET /datasets/:dataset", { dataset });
  if (data?.afterUndo) return <Callout>{t("undoRuns")}</Callout>;
  return data?.afterImport && <Callout tone="warn">{t("undoWarning")}</Callout>;
}
