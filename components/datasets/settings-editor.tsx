"use client";

import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { CheckboxField, optionsOf, SelectField, TextField, useField } from "@/components/ui/form-fields";
import { Suggestions } from "@/components/ui/input";
import { ReadingFields } from "@/components/upload/reading-fields";
import { type ReadSettings, readSettingsSchema } from "@/lib/core/dataset/read-settings";
import { DefinitionForm } from "./definition-form";
import { type EditorProps, useDefinitionForm } from "./use-definition-form";

const namesIn = (text: string): string[] => text.split(/[,，]/).flatMap((part) => part.trim() || []);

/** The wizard's fields, as one value of the form. */
function ReadField(): ReactNode {
  const t = useTranslations("upload.reading");
  const { value, onChange, error } = useField<ReadSettings>("read");
  const wrong = error && readSettingsSchema.safeParse(value).error?.issues[0]?.path[0];
  const set = (change: ReadSettings): void =>
    onChange(Object.fromEntries(Object.entries({ ...value, ...change }).filter(([, each]) => each !== undefined)));
  return (
    <>
      <ReadingFields options={value} setOptions={set} />
      {error && (
        <p role="alert" tabIndex={-1} data-invalid className="text-danger">
          {typeof wrong === "string" && t.has(wrong) && <b>{t(wrong)} · </b>}
          {error}
        </p>
      )}
    </>
  );
}

export function SettingsEditor({ stored, hasRows }: EditorProps): ReactNode {
  const t = useTranslations("datasets.settings");
  const { table, columns } = stored.definition;
  const isFixed = hasRows && !table;
  const listed = columns.filter(({ ignore }) => !ignore);
  const times = [...listed.filter(({ type }) => type === "date" || type === "timestamp"), ...listed];
  const form = useDefinitionForm(stored, {
    valuesOf: ({ time, zone = "", key, onDuplicate, otherColumns, allowRepeats, read }) => ({
      time: time ?? "",
      noTime: time === null,
      zone,
      key: key.join(", "),
      onDuplicate,
      // Attached tables gain no column, so there "add" fails the import too.
      otherColumns: table && otherColumns === "add" ? "fail" : otherColumns,
      allowRepeats,
      read,
    }),
    changeOf: ({ time, noTime, zone, key, ...rest }) => ({
      ...rest,
      time: noTime ? null : time.trim() || undefined,
      zone: zone.trim() || undefined,
      key: isFixed ? stored.definition.key : namesIn(key),
    }),
  });
  const [noTime, key] = form.hookForm.watch(["noTime", "key"]);
  const hasKey = namesIn(key).length > 0;
  const choice = (setting: "onDuplicate" | "otherColumns", options: string[]): ReactNode => (
    <SelectField name={setting} label={t(setting)}>
      {optionsOf(options, (option) => t(`choices.${option}`))}
    </SelectField>
  );
  return (
    <DefinitionForm form={form}>
      <Card title={t("storing")} description={t(table ? "ofTables" : hasRows ? "fixed" : "open")}>
        <div className="grid gap-4 sm:grid-cols-3">
          <TextField
            name="time"
            label={t("time")}
            disabled={noTime}
            list="dataset-times"
            placeholder={t(noTime ? "noTime" : "guessTime")}
          />
          <TextField name="zone" label={t("zone")} disabled={isFixed} list="dataset-zones" placeholder="UTC" />
          <TextField name="key" label={t("key")} disabled={isFixed} placeholder={t(isFixed ? "noKey" : "keyHint")} />
          {(table || hasKey) && choice("onDuplicate", [...(table ? ["reject"] : []), "replace", "skip"])}
          {choice("otherColumns", [...(table ? [] : ["add"]), "ignore", "fail"])}
        </div>
        <CheckboxField name="noTime" label={t("noTime")} />
        {!hasKey && <CheckboxField name="allowRepeats" label={t("allowRepeats")} hint={t("allowRepeatsHint")} />}
        <Suggestions id="dataset-times" values={times.map((column) => column.name)} />
        {!isFixed && <Suggestions id="dataset-zones" values={Intl.supportedValuesOf("timeZone")} />}
      </Card>
      <Card title={t("reading")} description={t("readingDescription")}>
        <ReadField />
      </Card>
    </DefinitionForm>
  );
}
