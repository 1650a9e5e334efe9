"use client";

import { Pause, Pencil, Play, RefreshCw, Trash2 } from "lucide-react";
import { useTranslations } from "next-intl";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { useApiMutation } from "@/components/api";
import { useHasRole } from "@/components/shell/caller";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { useToast } from "@/components/ui/toast";
import type { SourceView } from "@/lib/features/sources/views";
import { SourceDialog } from "./source-form";

export function SourceActions({ source: view }: { source: SourceView }): ReactNode {
  const t = useTranslations("sources");
  const common = useTranslations("common");
  const [toast, router, isAdmin] = [useToast(), useRouter(), useHasRole("admin")];
  const { name: source, status } = view;
  const poll = useApiMutation("POST /sources/:source/polls", { onError: toast.error });
  const pause = useApiMutation("PUT /sources/:source/paused", { onError: toast.error });
  const remove = useApiMutation("DELETE /sources/:source", { onSuccess: () => router.replace("/sources") });
  return (
    <>
      {isAdmin && (
        <>
          <Confirm
            danger
            title={t("deleteTitle", { source })}
            description={t("deleteText")}
            confirmLabel={common("delete")}
            onConfirm={() => remove.mutateAsync({ source })}
            trigger={
              <Button variant="ghost" size="icon" aria-label={common("delete")}>
                <Trash2 />
              </Button>
            }
          />
          <SourceDialog
            source={view}
            trigger={
              <Button>
                <Pencil />
                {common("edit")}
              </Button>
            }
          />
        </>
      )}
      <Button busy={pause.isPending} onClick={() => pause.mutate({ source, paused: !status.paused })}>
        {status.paused ? <Play /> : <Pause />}
        {t(status.paused ? "resume" : "pause")}
      </Button>
      <Button variant="primary" busy={poll.isPending || status.polling} onClick={() => poll.mutate({ source })}>
        <RefreshCw />
        {t("runNow")}
      </Button>
    </>
  );
}
