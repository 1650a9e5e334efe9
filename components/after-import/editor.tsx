"use client";

import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { useApi, useApiMutation } from "@/components/api";
import { useHasRole } from "@/components/shell/caller";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Field } from "@/components/ui/field";
import { Textarea } from "@/components/ui/input";
import { ErrorNotice } from "@/components/ui/notice";
import { useToast } from "@/components/ui/toast";
import { AfterImportHolds } from "./notices";

export function AfterImportEditor({ dataset }: { dataset: string }): ReactNode {
  const [t, common] = [useTranslations("afterImport"), useTranslations("common")];
  const [toast, isAdmin] = [useToast(), useHasRole("admin")];
  const available = useApi("GET /after-import", {}).data?.available;
  const definition = useApi("GET /datasets/:dataset", { dataset });
  const save = useApiMutation("PUT /datasets/:dataset/after-import", { onSuccess: () => toast.done(common("saved")) });
  const [typed, setTyped] = useState<string>();
  const stored = definition.data?.afterImport ?? "";
  const text = typed ?? stored;
  return (
    <Card title={t("title")} description={t("description")}>
      <AfterImportHolds dataset={dataset} />
      {available === false ? (
        <p className="text-muted">{t("needsMysql")}</p>
      ) : (
        <>
          <Field label={t("label")} hint={t("hint")}>
            <Textarea
              rows={6}
              spellCheck={false}
              className="font-mono text-xs"
              disabled={!isAdmin || !definition.data}
              placeholder={`INSERT INTO orders (id, amount)\nSELECT id, amount FROM \`${dataset}\` WHERE _import = :import;`}
              value={text}
              onChange={({ target }) => setTyped(target.value)}
            />
          </Field>
          <ErrorNotice error={save.error ?? definition.error} />
          {isAdmin && (
            <Button
              variant="primary"
              className="self-end"
              busy={save.isPending}
              disabled={text.trim() === stored.trim()}
              onClick={() => save.mutate({ dataset, sql: text.trim() || null })}
            >
              {common("save")}
            </Button>
          )}
        </>
      )}
    </Card>
  );
}
