"use client";

import { keepPreviousData, useQueryClient } from "@tanstack/react-query";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { api, useApi } from "@/components/api";
import { cn } from "@/components/ui/cn";
import { Field } from "@/components/ui/field";
import { CheckboxField, optionsOf, TextField } from "@/components/ui/form-fields";
import { Select, Suggestions } from "@/components/ui/input";
import { ErrorNotice } from "@/components/ui/notice";
import { FormError, SchemaForm, SubmitButton } from "@/components/ui/schema-form";
import { SkeletonRows } from "@/components/ui/skeleton";
import { useSchemaForm } from "@/components/ui/use-schema-form";
import { useSettled } from "@/components/ui/use-settled";
import { definitionSchema } from "@/lib/core/dataset/definition";
import type { VersionedDefinition } from "@/lib/features/datasets/describe";
import type { Output } from "@/server/api/client";
import { isAboutName } from "../name-errors";
import { readForEdit } from "../use-definition-form";
import { TablesPreview } from "./tables-preview";

export interface AttachOptions {
  /** The dataset to change. Without it, one is created. */
  stored?: VersionedDefinition;
  /** Files are to be loaded into the tables, so that is not asked. */
  writable?: boolean;
  onAttached(name: string): void;
}

interface TablesFormProps extends AttachOptions {
  url: string | undefined;
  listed: Output<"POST /tables/list">;
}

/** The pattern without its date or number, as far as a dataset's name allows. */
function nameFor(pattern: string): string {
  const words = pattern.replace(/\{\w+\}/g, " ").match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.join("_").replace(/(_all|_rejects|_\d{4}_\d\d)$/i, "");
}

export function TablesForm({ url, listed, stored, writable, onAttached }: TablesFormProps): ReactNode {
  const [t, queries] = [useTranslations("attach.tables"), useQueryClient()];
  const known = stored?.definition;
  const choices = listed.choices.filter(({ name }) => !(writable && name.includes("*")));
  // Loading into the wrong table cannot be undone, so of several none is chosen for the user.
  const proposed = writable && choices.length > 1 ? undefined : choices[0];
  const first = known?.table?.name ?? proposed?.name ?? "";
  const form = useSchemaForm({
    values: {
      pattern: first,
      time: known?.time ?? null,
      guessesTime: !known,
      zone: known?.zone ?? listed.zone,
      writable: writable ?? known?.table?.writable ?? false,
      name: known?.name ?? nameFor(first),
    },
    stored,
    schema: definitionSchema.pick({ name: true, time: true, zone: true, table: true }),
    toInput: ({ pattern, time, guessesTime, zone, writable, name }) => ({
      name: name.trim(),
      time: guessesTime ? undefined : time,
      zone: zone.trim(),
      table: { url, name: pattern.trim(), writable },
    }),
    fieldOf: (path) => (isAboutName(path) ? "name" : path === "table.name" ? "pattern" : path),
    async onSubmit(settings, { base }) {
      const current = base && (await readForEdit(base, ({ table, time, zone }) => [table, time, zone]));
      const definition = { ...current?.definition, ...settings, time: settings.time };
      await api("POST /datasets", { definition, version: current?.version, onlyIfNew: !known });
      await queries.invalidateQueries({ predicate: ({ queryKey }) => String(queryKey[0]).startsWith("GET") });
      onAttached(settings.name);
    },
  });
  const typed = form.hookForm.watch();
  const [table, zone] = [useSettled(typed.pattern.trim()), useSettled(typed.zone.trim())];
  const isTyping = table !== typed.pattern.trim() || zone !== typed.zone.trim();
  const preview = useApi(
    "POST /tables/preview",
    { url, dataset: known?.name, table, time: typed.guessesTime ? undefined : typed.time, zone },
    { enabled: table !== "" && !isTyping, placeholderData: keepPreviousData, staleTime: Infinity, gcTime: 0 },
  );
  const time = typed.guessesTime ? preview.data?.time : typed.time;
  const isShown = preview.isSuccess && !preview.isPlaceholderData && !isTyping;

  function choose(pattern: string): void {
    const followsPattern = !known && typed.name === nameFor(typed.pattern);
    form.setAll({ pattern, guessesTime: true, ...(followsPattern && { name: nameFor(pattern) }) });
  }

  return (
    <SchemaForm form={form}>
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label={t("found")}>
          <Select
            value={choices.some(({ name }) => name === typed.pattern) ? typed.pattern : ""}
            onChange={({ target }) => choose(target.value)}
          >
            <option value="" hidden>
              –
            </option>
            {choices.map((choice) => (
              <option key={choice.name} value={choice.name}>
                {[choice.name, choice.comment, t("size", choice)].filter(Boolean).join(" · ")}
              </option>
            ))}
          </Select>
        </Field>
        <TextField
          name="pattern"
          label={t("pattern")}
          hint={t("patternHint")}
          controlClassName="font-mono text-xs"
          onInput={({ currentTarget }) => choose(currentTarget.value)}
        />
        <Field label={t("time")}>
          <Select
            value={time ?? ""}
            onChange={({ target }) => form.setAll({ time: target.value || null, guessesTime: false })}
          >
            {optionsOf([...new Set([...(preview.data?.timeChoices ?? []), ...(time ? [time] : [])])], String)}
            <option value="">{t("noTime")}</option>
          </Select>
        </Field>
        <TextField name="zone" label={t("zone")} hint={t("zoneHint", { zone: listed.zone })} list="attach-zones" />
        <Suggestions id="attach-zones" values={["UTC", ...Intl.supportedValuesOf("timeZone")]} />
      </div>
      <ErrorNotice error={preview.error} onRetry={preview.refetch} />
      {preview.isLoading && <SkeletonRows rows={4} />}
      {preview.isSuccess && (
        <div aria-busy={!isShown} className={cn("flex flex-col gap-3", !isShown && "opacity-60")}>
          <TablesPreview preview={preview.data} />
        </div>
      )}
      {!writable && <CheckboxField name="writable" label={t("writable")} hint={t("writableHint")} />}
      {!known && <TextField name="name" label={t("name")} className="w-64" />}
      <FormError />
      <SubmitButton className="self-start" disabled={!isShown}>
        {known ? undefined : t("attach")}
      </SubmitButton>
    </SchemaForm>
  );
}
