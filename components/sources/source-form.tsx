"use client";

import { useMutation } from "@tanstack/react-query";
import { PlugZap } from "lucide-react";
import { useTranslations } from "next-intl";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { api, useApi } from "@/components/api";
import { isAboutName } from "@/components/datasets/name-errors";
import { sourceHref } from "@/components/hrefs";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { useZone } from "@/components/ui/format";
import { Suggestions } from "@/components/ui/input";
import { DialogFormEnd, SchemaForm } from "@/components/ui/schema-form";
import { useSchemaForm } from "@/components/ui/use-schema-form";
import { type SourceInput, sourceSchema } from "@/lib/features/sources/definition";
import type { SourceView } from "@/lib/features/sources/views";
import { ConnectionFields } from "./connection-fields";
import { FileFields } from "./file-fields";
import { sourceOf, type SourceValues, valuesOfSource } from "./form-values";
import { ScheduleFields } from "./schedule-fields";
import { SourceField } from "./source-field";
import { TestResult } from "./test-result";

function fieldOf(path: string, { protocol, host, user }: SourceValues): string {
  if (path === "url") return protocol === "file" ? "path" : protocol === "sftp" && host && !user ? "user" : "host";
  if (path === "ALREADY_EXISTS") return "name";
  if (path === "folders") return "inbox";
  return isAboutName(path) ? "dataset" : path.replace("folders.", "");
}

function SourceForm({ source, onSaved }: { source?: SourceView; onSaved(name: string): void }): ReactNode {
  const t = useTranslations("sources.form");
  const datasets = useApi("GET /datasets", {});
  const form = useSchemaForm({
    values: valuesOfSource(source, useZone()),
    stored: source?.status.version,
    schema: sourceSchema,
    toInput: (values) => sourceOf(values, source),
    fieldOf,
    async onSubmit(definition, { base: version }) {
      onSaved((await api("POST /sources", { definition, version, onlyIfNew: !source })).name);
    },
  });
  const values = form.hookForm.watch();
  const section = { values, set: form.setAll };

  // A connection can be tried before the source has its names.
  const toTest = (given: SourceValues): SourceInput =>
    sourceOf({ ...given, name: given.name.trim() || "new", dataset: given.dataset.trim() || "new" }, source);
  const test = useMutation({ mutationFn: (definition: SourceInput) => api("POST /sources/test", { definition }) });
  const isTested = JSON.stringify(test.variables) === JSON.stringify(toTest(values));
  function runTest(trust: Partial<SourceValues> = {}): void {
    form.setAll(trust);
    const definition = toTest({ ...values, ...trust });
    if (sourceSchema.safeParse(definition).success) test.mutate(definition);
    else form.check(() => test.mutate(definition));
  }

  return (
    <SchemaForm form={form}>
      <div className="grid gap-3 sm:grid-cols-2">
        <SourceField name="name" disabled={Boolean(source)} />
        <SourceField name="dataset" list="source-datasets" hint={t("datasetHint")} />
        <Suggestions id="source-datasets" values={datasets.data?.datasets.map(({ name }) => name) ?? []} />
      </div>
      <ConnectionFields {...section} />
      <FileFields {...section} />
      <ScheduleFields {...section} />
      <div className="sticky -bottom-5 -mx-5 -mb-5 flex flex-col gap-2 border-t bg-surface px-5 py-3">
        {isTested && <TestResult result={test.data} error={test.error} onTrust={runTest} />}
        <DialogFormEnd>
          <Button busy={test.isPending} className="order-first mr-auto" onClick={() => runTest()}>
            <PlugZap />
            {t("test")}
          </Button>
        </DialogFormEnd>
      </div>
    </SchemaForm>
  );
}

export function SourceDialog({ source, trigger }: { source?: SourceView; trigger: ReactNode }): ReactNode {
  const t = useTranslations("sources");
  const router = useRouter();
  const [open, setOpen] = useState(false);
  function onSaved(name: string): void {
    setOpen(false);
    if (!source) router.push(sourceHref(name));
  }
  return (
    <Dialog
      placement="side"
      title={t(source ? "editSource" : "add")}
      trigger={trigger}
      open={open}
      onOpenChange={setOpen}
    >
      <SourceForm source={source} onSaved={onSaved} />
    </Dialog>
  );
}
