"use client";

import { useQueryClient } from "@tanstack/react-query";
import { Trash2 } from "lucide-react";
import { useTranslations } from "next-intl";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { api, useApi } from "@/components/api";
import { awaitJob } from "@/components/await-job";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { Callout, ErrorNotice } from "@/components/ui/notice";
import { WordingList } from "./wording-list";

interface DropProps {
  name: string;
  isAttached: boolean;
}

/** It is mounted only while it is open, so it never shows a count from before. */
function DropDialog({ name, isAttached, onClose }: DropProps & { onClose(this: void): void }): ReactNode {
  const t = useTranslations("datasets.drop");
  const attached = useTranslations("datasets.attached");
  const [router, queries] = [useRouter(), useQueryClient()];
  const [typed, setTyped] = useState("");
  const [isDropping, setDropping] = useState(false);
  const { data, error, isPending } = useApi(
    "GET /datasets/:dataset/drop",
    { dataset: name },
    { gcTime: 0, refetchInterval: 2000, enabled: !isDropping },
  );
  async function drop(): Promise<void> {
    setDropping(true);
    try {
      await awaitJob((await api("DELETE /datasets/:dataset", { dataset: name, yes: true })).id);
    } catch (refusal) {
      // The dataset is still there, so its count must be kept current for a second try.
      setDropping(false);
      throw refusal;
    }
    await queries.invalidateQueries({ queryKey: ["GET /datasets"] });
    router.push("/datasets");
  }
  return (
    <Confirm
      danger
      open
      onOpenChange={onClose}
      title={t("title", { name })}
      description={isAttached ? attached("drop") : data ? t("description", { rows: data.rows }) : t("uncounted")}
      confirmLabel={t("confirm")}
      disabled={isPending || typed.trim() !== name}
      onConfirm={drop}
    >
      <ErrorNotice error={error} />
      {data && data.dependants.length > 0 && (
        <Callout tone="warn" title={t("dependants")}>
          <WordingList items={data.dependants} />
        </Callout>
      )}
      <Field label={t("typeName", { name })}>
        <Input value={typed} autoComplete="off" onChange={({ target }) => setTyped(target.value)} />
      </Field>
    </Confirm>
  );
}

export function DropButton(dataset: DropProps): ReactNode {
  const t = useTranslations("datasets.drop");
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button aria-haspopup="dialog" onClick={() => setOpen(true)}>
        <Trash2 />
        {t("button")}
      </Button>
      {isOpen && <DropDialog {...dataset} onClose={() => setOpen(false)} />}
    </>
  );
}
