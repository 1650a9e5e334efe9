"use client";

import { Zap, ZapOff } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useApiMutation } from "@/components/api";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { useToast } from "@/components/ui/toast";
import { useScope } from "./scope";

export function IndexSwitch({ column, isIndexed }: { column: string; isIndexed: boolean }): ReactNode {
  const t = useTranslations(`explore.index.${isIndexed ? "drop" : "add"}`);
  const toast = useToast();
  const { dataset } = useScope().selection;
  const change = useApiMutation("PUT /datasets/:dataset/index", { onSuccess: () => toast.done(t("queued")) });
  return (
    <Confirm
      title={t("title", { column })}
      description={t("description")}
      confirmLabel={t("action")}
      onConfirm={() => change.mutateAsync({ dataset, column, indexed: !isIndexed })}
      trigger={
        <Button variant="ghost" size="sm" className="-mt-2 mb-2 h-6 font-normal [&>svg]:size-3">
          {isIndexed ? <ZapOff /> : <Zap />}
          {t("action")}
        </Button>
      }
    />
  );
}
