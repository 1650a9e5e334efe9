"use client";

import { Trash2 } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useApiMutation } from "@/components/api";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import type { ListedReject } from "@/lib/features/imports/rejects/list";

export function DismissButton({
  reject: { import: id, row },
}: {
  reject: Pick<ListedReject, "import" | "row">;
}): ReactNode {
  const t = useTranslations("rejects");
  const dismiss = useApiMutation("POST /imports/:id/rejects/dismiss");
  return (
    <Confirm
      danger
      title={t("dismissTitle", { row })}
      description={t("dismissText")}
      confirmLabel={t("dismiss")}
      onConfirm={() => dismiss.mutateAsync({ id, rows: [row] })}
      trigger={
        <Button variant="ghost" size="sm" aria-label={t("dismissRow", { row })} title={t("dismiss")}>
          <Trash2 />
        </Button>
      }
    />
  );
}
