"use client";

import { useQueryClient } from "@tanstack/react-query";
import { useTranslations } from "next-intl";
import { type ReactNode, useEffect, useState } from "react";
import { useApi } from "@/components/api";
import { Card } from "@/components/ui/card";
import type { ImportView } from "@/lib/features/imports/import-view";
import { RejectCard, type RejectView } from "./reject-card";
import { RejectTable } from "./reject-table";

const SIZE = 10;

/** A failed import loaded nothing, so its rejects cannot be replayed and only show what went wrong. */
function RejectsOfFailure({ id }: { id: number }): ReactNode {
  const t = useTranslations("rejects");
  const rejects = useApi("GET /imports/:id/rejects", { id, size: SIZE }).data?.rejects;
  if (!rejects?.length) return null;
  return (
    <Card flush title={t("firstOfFailure")}>
      <RejectTable rejects={rejects} />
    </Card>
  );
}

export function ImportRejects({ view: { id, dataset, state, counts, openRejects } }: { view: ImportView }): ReactNode {
  const t = useTranslations("rejects");
  const [view, setView] = useState<RejectView>({ reason: null, column: null, page: 1 });
  const queries = useQueryClient();
  // The page keeps the count current, so the list follows when somebody else closes a reject.
  useEffect(() => {
    void queries.invalidateQueries({ queryKey: ["GET /datasets/:dataset/rejects"] }, { cancelRefetch: false });
  }, [queries, openRejects]);
  if (state === "failed") return <RejectsOfFailure id={id} />;
  if (state !== "done" || counts.rejected === 0) return null;
  return (
    <RejectCard
      title={t("stillOut")}
      scope={{ dataset, import: id }}
      view={view}
      size={SIZE}
      onChange={(change) => setView({ ...view, ...change })}
    />
  );
}
