"use client";

import { BellOff, Wrench } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useApiMutation } from "@/components/api";
import { useHasRole } from "@/components/shell/caller";
import { Button, ButtonLink, type ButtonProps } from "@/components/ui/button";
import { useToast } from "@/components/ui/toast";
import type { Work } from "@/lib/features/admin/monitor/overview";
import { canReopen } from "./work";

type FailureButtonProps = { work: Work } & Pick<ButtonProps, "size" | "variant" | "className">;

/** Leads to the upload wizard, with the import's file and the question that stopped it. */
export function ReopenButton({ work, ...look }: FailureButtonProps): ReactNode {
  const t = useTranslations("monitor.failure");
  if (!useHasRole("operator") || !canReopen(work)) return null;
  return (
    <ButtonLink {...look} href={`/upload?import=${work.id}`} prefetch={false}>
      <Wrench />
      {t("reopen")}
    </ButtonLink>
  );
}

export function DismissFailureButton({ work, ...look }: FailureButtonProps): ReactNode {
  const [t, toast] = [useTranslations("monitor.failure"), useToast()];
  const dismiss = useApiMutation("POST /jobs/:id/dismiss", { onError: toast.error });
  if (!useHasRole("operator") || work.resolved !== false) return null;
  return (
    <Button {...look} title={t("dismissHint")} busy={dismiss.isPending} onClick={() => dismiss.mutate({ id: work.id })}>
      <BellOff />
      {t("dismiss")}
    </Button>
  );
}
