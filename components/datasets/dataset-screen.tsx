"use client";

import { Search } from "lucide-react";
import { useTranslations } from "next-intl";
import { parseAsStringLiteral, useQueryState } from "nuqs";
import { type ReactNode, useState } from "react";
import { AfterImportEditor } from "@/components/after-import/editor";
import { useApi } from "@/components/api";
import { exploreHref } from "@/components/hrefs";
import { RulesLookupsEditor } from "@/components/lookups/rules-lookups-editor";
import { useHasRole } from "@/components/shell/caller";
import { ButtonLink } from "@/components/ui/button";
import { PageHeader } from "@/components/ui/page-header";
import { Tabs } from "@/components/ui/tabs";
import { useToast } from "@/components/ui/toast";
import type { Definition } from "@/lib/core/dataset/definition";
import type { VersionedDefinition } from "@/lib/features/datasets/describe";
import { AttachForm } from "./attach/attach-form";
import { ColumnsEditor } from "./columns-editor";
import { DropButton } from "./drop-button";
import { Overview } from "./overview/overview";
import { SettingsEditor } from "./settings-editor";
import { ShardsPanel } from "./shards-panel";

const allTabs = ["overview", "shards", "connection", "columns", "lookups", "settings", "afterImport"] as const;
type Tab = (typeof allTabs)[number];

/** Tables that are only read take no files, so they need none of the tabs about imports. */
function tabsOf({ table }: Definition, isAdmin: boolean): Tab[] {
  const shown = table?.writable === false ? allTabs.slice(0, 4) : allTabs;
  return shown.filter((tab) => tab !== "connection" || (table && isAdmin));
}

export function DatasetScreen({ initial }: { initial: VersionedDefinition }): ReactNode {
  const [t, common] = [useTranslations("datasets"), useTranslations("common")];
  const isAdmin = useHasRole("admin");
  const { name } = initial.definition;
  const toast = useToast();
  const [asked, setTab] = useQueryState("tab", parseAsStringLiteral(allTabs).withDefault("overview"));
  const stored =
    useApi("GET /datasets/:dataset/definition", { dataset: name }, { initialData: initial }).data ?? initial;
  const { table } = stored.definition;
  const tabs = tabsOf(stored.definition, isAdmin);
  const tab = tabs.includes(asked) ? asked : "overview";
  const [visited, setVisited] = useState([tab]);
  if (!visited.includes(tab)) setVisited([...visited, tab]);
  const shards = useApi("GET /datasets/:dataset/shards", { dataset: name });
  const rows = shards.data?.shards.reduce((sum, shard) => sum + shard.rows, 0) ?? 0;
  const hasRows = !shards.data || rows > 0 || table !== undefined;
  const columns = stored.definition.columns.filter(({ ignore }) => !ignore).length;
  const only = new URLSearchParams({ dataset: name });
  const panels = {
    // It holds no edits, and its counts cost scans, so it is mounted only while it shows.
    overview: tab === "overview" && <Overview dataset={name} takesFiles={table?.writable !== false} />,
    shards: <ShardsPanel stored={stored} />,
    connection: <AttachForm stored={stored} onAttached={() => toast.done(common("saved"))} />,
    columns: <ColumnsEditor stored={stored} hasRows={hasRows} />,
    lookups: <RulesLookupsEditor stored={stored} hasRows={hasRows} />,
    settings: <SettingsEditor stored={stored} hasRows={hasRows} />,
    afterImport: <AfterImportEditor stored={stored} />,
  };
  const actions = (
    <>
      {table?.writable !== false && (
        <>
          <ButtonLink variant="ghost" href={`/imports?${only}`}>
            {t("imports")}
          </ButtonLink>
          <ButtonLink variant="ghost" href={`/rejects?${only}`}>
            {t("rejects")}
          </ButtonLink>
        </>
      )}
      {isAdmin && <DropButton name={name} isAttached={table !== undefined} />}
      <ButtonLink variant="primary" href={exploreHref(name)}>
        <Search />
        {t("explore")}
      </ButtonLink>
    </>
  );
  return (
    <>
      <PageHeader
        title={name}
        back={{ href: "/datasets", label: t("title") }}
        description={shards.data ? t("summary", { rows, columns }) : !shards.error && "…"}
        actions={actions}
      />
      <Tabs
        label={name}
        tabs={tabs.map((value) => ({
          value,
          label: t(table && value === "shards" ? "attached.tab" : `tabs.${value}`),
        }))}
        value={tab}
        onChange={(next: typeof tab) => setTab(next)}
      >
        {/* An editor stays mounted once it has been opened, so that looking at another tab loses no edit. */}
        {tabs.map((each) => (
          <div key={each} hidden={each !== tab}>
            {visited.includes(each) && panels[each]}
          </div>
        ))}
      </Tabs>
    </>
  );
}
