"use client";

import { Database, Plus } from "lucide-react";
import { useTranslations } from "next-intl";
import Link from "next/link";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { api, useApi } from "@/components/api";
import { datasetHref, exploreHref } from "@/components/hrefs";
import { UploadButton } from "@/components/monitor/upload-button";
import { useHasRole } from "@/components/shell/caller";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { EmptyState } from "@/components/ui/empty-state";
import { TextField } from "@/components/ui/form-fields";
import { Count } from "@/components/ui/format";
import { ListCard } from "@/components/ui/list-card";
import { PageHeader } from "@/components/ui/page-header";
import { DialogFormEnd, SchemaForm } from "@/components/ui/schema-form";
import { Td, Tr } from "@/components/ui/table";
import { useSchemaForm } from "@/components/ui/use-schema-form";
import { givenDefinitionSchema } from "@/lib/core/dataset/definition";
import type { DatasetSummary } from "@/lib/features/datasets/describe";
import { AttachButton } from "./attach/attach-button";
import { isAboutName } from "./name-errors";

function NewDatasetForm(): ReactNode {
  const t = useTranslations("datasets");
  const router = useRouter();
  const form = useSchemaForm({
    values: { name: "" },
    schema: givenDefinitionSchema.pick({ name: true }),
    toInput: ({ name }) => ({ name: name.trim() }),
    fieldOf: (path) => (isAboutName(path) ? "name" : path),
    async onSubmit(definition) {
      await api("POST /datasets", { definition, onlyIfNew: true });
      router.push(`${datasetHref(definition.name)}?tab=settings`);
    },
  });
  return (
    <SchemaForm form={form}>
      <TextField name="name" label={t("name")} hint={t("nameHint")} />
      <DialogFormEnd label={t("create")} />
    </SchemaForm>
  );
}

function NewDataset(): ReactNode {
  const t = useTranslations("datasets");
  const trigger = (
    <Button>
      <Plus />
      {t("new")}
    </Button>
  );
  return (
    <Dialog title={t("new")} description={t("newDescription")} trigger={trigger}>
      <NewDatasetForm />
    </Dialog>
  );
}

function DatasetRow({
  dataset: { name, rows, shards, time, zone, key, table },
}: {
  dataset: DatasetSummary;
}): ReactNode {
  const t = useTranslations("datasets");
  return (
    <Tr>
      <Td>
        <Link href={datasetHref(name)} prefetch={false} className="link font-medium">
          {name}
        </Link>{" "}
        {table && <Badge title={table.name}>{t("attached.badge")}</Badge>}
      </Td>
      <Td numeric>{rows === null ? "–" : <Count value={rows} />}</Td>
      <Td numeric>{shards === null ? "–" : <Count value={shards} />}</Td>
      <Td>
        {time ?? "–"} {time && <span className="text-xs text-muted">{zone}</span>}
      </Td>
      <Td>{key.join(", ") || "–"}</Td>
      <Td numeric>
        <Link href={exploreHref(name)} prefetch={false} className="link">
          {t("explore")}
        </Link>
      </Td>
    </Tr>
  );
}

export function DatasetList(): ReactNode {
  const [t, common] = [useTranslations("datasets"), useTranslations("common")];
  const query = useApi("GET /datasets");
  const counts = [{ numeric: t("rows") }, { numeric: t("shards") }];
  const headings = [t("name"), ...counts, t("time"), t("key"), { numeric: common("actions") }];
  return (
    <>
      <PageHeader
        title={t("title")}
        description={t("description")}
        actions={
          useHasRole("admin") && (
            <>
              <AttachButton />
              <NewDataset />
            </>
          )
        }
      />
      <ListCard
        label={t("title")}
        headings={headings}
        query={query}
        empty={
          <EmptyState icon={<Database />} title={t("empty")} description={t("emptyDescription")}>
            <UploadButton />
          </EmptyState>
        }
        rows={({ datasets }) => datasets.map((dataset) => <DatasetRow key={dataset.name} dataset={dataset} />)}
      />
    </>
  );
}
