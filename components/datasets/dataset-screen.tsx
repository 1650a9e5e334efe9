"use client";

import { useQueryClient } from "@tanstack/react-query";
import { Search, Trash2 } from "lucide-react";
import { useTranslations } from "next-intl";
import Link from "next/link";
import { useRouter } from "next/navigation";
import { parseAsStringLiteral, useQueryState } from "nuqs";
import { type ReactNode, useState } from "react";
import { AfterImportEditor } from "@/components/after-import/editor";
import { api, useApi } from "@/components/api";
import { awaitJob } from "@/components/await-job";
import { exploreHref } from "@/components/hrefs";
import { ScreeningEditor } from "@/components/lookups/screening-editor";
import { useHasRole } from "@/components/shell/caller";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { PageHeader } from "@/components/ui/page-header";
import { Tabs } from "@/components/ui/tabs";
import type { Definition } from "@/lib/datasets/definition";
import { ColumnsEditor } from "./columns-editor";
import { SettingsEditor } from "./settings-editor";
import { ShardsPanel } from "./shards-panel";

const tabs = ["shards", "columns", "lookups", "settings", "afterImport"] as const;

function DropButton({ name, rows }: { name: string; rows: number }): ReactNode {
  const t = useTranslations("datasets.drop");
  const [router, queries] = [useRouter(), useQueryClient()];
  const [typed, setTyped] = useState("");
  async function drop(): Promise<void> {
    await awaitJob((await api("DELETE /datasets/:dataset", { dataset: name, yes: true })).id);
    await queries.invalidateQueries({ queryKey: ["GET /datasets"] });
    router.push("/datasets");
  }
  const trigger = (
    <Button>
      <Trash2 />
      {t("button")}
    </Button>
  );
  return (
    <Confirm
      danger
      trigger={trigger}
      title={t("title", { name })}
      description={t("description", { rows })}
      confirmLabel={t("confirm")}
      disabled={typed.trim() !== name}
      onConfirm={drop}
    >
      <Field label={t("typeName", { name })}>
        <Input value={typed} autoComplete="off" onChange={({ target }) => setTyped(target.value)} />
      </Field>
    </Confirm>
  );
}

export function DatasetScreen({ initial }: { initial: Definition }): ReactNode {
  const t = useTranslations("datasets");
  const isAdmin = useHasRole("admin");
  const { name } = initial;
  const [tab, setTab] = useQueryState("tab", parseAsStringLiteral(tabs).withDefault("shards"));
  const definition = useApi("GET /datasets/:dataset", { dataset: name }, { initialData: initial }).data ?? initial;
  const shards = useApi("GET /datasets/:dataset/shards", { dataset: name });
  const rows = shards.data?.shards.reduce((sum, shard) => sum + shard.rows, 0) ?? 0;
  const hasRows = !shards.data || rows > 0;
  const only = new URLSearchParams({ dataset: name });
  const panels = {
    shards: <ShardsPanel definition={definition} query={shards} />,
    columns: <ColumnsEditor definition={definition} hasRows={hasRows} />,
    lookups: <ScreeningEditor definition={definition} hasRows={hasRows} />,
    settings: <SettingsEditor definition={definition} hasRows={hasRows} />,
    afterImport: <AfterImportEditor dataset={name} />,
  };
  const actions = (
    <>
      <Button asChild variant="ghost">
        <Link href={`/imports?${only}`}>{t("imports")}</Link>
      </Button>
      <Button asChild variant="ghost">
        <Link href={`/rejects?${only}`}>{t("rejects")}</Link>
      </Button>
      {isAdmin && !shards.isPending && <DropButton name={name} rows={rows} />}
      <Button asChild variant="primary">
        <Link href={exploreHref(name)}>
          <Search />
          {t("explore")}
        </Link>
      </Button>
    </>
  );
  return (
    <>
      <PageHeader
        title={name}
        back={{ href: "/datasets", label: t("title") }}
        description={
          shards.data ? t("summary", { rows, columns: definition.columns.filter(({ ignore }) => !ignore).length }) : "…"
        }
        actions={actions}
      />
      <Tabs
        label={name}
        tabs={tabs.map((value) => ({ value, label: t(`tabs.${value}`) }))}
        value={tab}
        onChange={(next: typeof tab) => setTab(next)}
      >
        {/* All stay mounted, so that looking at another tab loses no edit. */}
        {tabs.map((each) => (
          <div key={each} hidden={each !== tab}>
            {panels[each]}
          </div>
        ))}
      </Tabs>
    </>
  );
}
