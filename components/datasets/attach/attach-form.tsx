"use client";

import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { api } from "@/components/api";
import { Card } from "@/components/ui/card";
import { useZone } from "@/components/ui/format";
import { Callout } from "@/components/ui/notice";
import { useSchemaForm } from "@/components/ui/use-schema-form";
import { tableSettingsSchema } from "@/lib/core/dataset/table";
import type { Output } from "@/server/api/client";
import { urlOfValues, valuesOfUrl } from "./connection";
import { ConnectionForm } from "./connection-form";
import { type AttachOptions, TablesForm } from "./tables-form";

interface Connected {
  /** The address as the controls held it, before the schema tidied it into `url`. */
  typed: string | undefined;
  url: string | undefined;
  listed: Output<"POST /tables/list">;
}

/** Connects to a database, and saves the tables that are chosen there as a dataset. It needs an admin. */
export function AttachForm(options: AttachOptions): ReactNode {
  const t = useTranslations("attach");
  const zone = useZone();
  const known = options.stored?.definition;
  const [connected, setConnected] = useState<Connected>();
  const form = useSchemaForm({
    values: { ...valuesOfUrl(known?.table?.url), usesOwn: known?.table !== undefined && !known.table.url },
    schema: tableSettingsSchema.pick({ url: true }),
    toInput: (values) => ({ url: urlOfValues(values) }),
    fieldOf: (path) => (path === "url" ? "host" : path),
    onSubmit: async ({ url }, { values }) => {
      const listed = await api("POST /tables/list", { url, dataset: known?.name, zone });
      setConnected({ typed: urlOfValues(values), url, listed });
    },
    saves: false,
  });
  // The address can be edited while its tables are being listed.
  const isCurrent = form.isSuccess && connected?.typed === urlOfValues(form.hookForm.watch());
  const { url, listed } = (isCurrent && connected) || {};
  return (
    <div className="flex flex-col gap-4">
      <Card
        title={t("connection.title")}
        description={t(options.writable ? "connection.forWriting" : "connection.forReading")}
      >
        <ConnectionForm form={form} server={listed?.server} />
        {listed?.choices.length === 0 && <Callout tone="warn">{t("connection.noTables")}</Callout>}
      </Card>
      {listed && listed.choices.length > 0 && (
        <Card title={t("tables.title")}>
          <TablesForm {...options} url={url} listed={listed} />
        </Card>
      )}
    </div>
  );
}
