"use client";

import { ChevronDown } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useApi } from "@/components/api";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Checkbox } from "@/components/ui/checkbox";
import { Field, useFieldControl } from "@/components/ui/field";
import { optionsOf } from "@/components/ui/form-fields";
import { useFormat } from "@/components/ui/format";
import { Input, Select } from "@/components/ui/input";
import { useErrorText } from "@/components/ui/notice";
import { Popover } from "@/components/ui/popover";
import { datasetNameSchema, onDuplicateSchema } from "@/lib/core/dataset/definition";
import { plainErrors, splitLanguages } from "@/lib/core/validation";
import { sameName } from "@/lib/core/values/names";
import { DatasetField } from "./dataset-field";
import { isUsableName } from "./queue/plan";
import { TableFields, TableNotices } from "./table-destination";
import type { PreviewProps } from "./draft-editor";

const zones = Intl.supportedValuesOf("timeZone");

function KeyPicker({
  names,
  chosen,
  disabled,
  onChange,
}: {
  names: string[];
  chosen: string[];
  disabled: boolean;
  onChange(key: string[]): void;
}): ReactNode {
  const t = useTranslations("upload");
  const trigger = (
    <Button
      {...useFieldControl()}
      data-choice="key"
      disabled={disabled}
      className="justify-between px-2.5 font-normal shadow-none disabled:bg-sunken disabled:text-muted disabled:opacity-100"
    >
      <span className="truncate">{chosen.join(", ") || t("noKey")}</span>
      <ChevronDown className="size-3.5 text-muted" />
    </Button>
  );
  return (
    <Popover trigger={trigger} label={t("key")} className="flex min-w-56 flex-col gap-2">
      {names.map((name) => (
        <Checkbox
          key={name}
          label={name}
          checked={chosen.includes(name)}
          onCheckedChange={(on) => onChange(on ? [...chosen, name] : chosen.filter((other) => other !== name))}
        />
      ))}
    </Popover>
  );
}

function EarlierImports({ preview, editor: { draft, setOptions } }: PreviewProps): ReactNode {
  const t = useTranslations("upload");
  const format = useFormat();
  const imports =
    useApi("GET /imports", { dataset: preview.dataset.name, state: ["done"], size: 100 }).data?.imports ?? [];
  const { replaces, force } = draft.options;
  function choose(value: string): void {
    setOptions({ replaces: Number(value) || undefined, force: value === "force" || undefined });
  }
  return (
    <Field label={t("earlier")} hint={t(replaces ? "replacesHint" : force ? "forceHint" : "addHint")}>
      <Select value={replaces ?? (force ? "force" : "")} onChange={({ target }) => choose(target.value)}>
        <option value="">{t("add")}</option>
        <option value="force">{t("force")}</option>
        {!preview.dataset.table &&
          imports.map(({ id, file, counts }) => (
            <option key={id} value={id}>
              {t("replace", { id, file, rows: format.count(counts.inserted + counts.updated) })}
            </option>
          ))}
      </Select>
    </Field>
  );
}

/** The time, zone and key of a dataset that has tables of its own. They are fixed once it has rows. */
function OwnFields({
  preview,
  editor: { draft, setOptions },
  zone,
  bound,
}: PreviewProps & { zone: string; bound: boolean }): ReactNode {
  const t = useTranslations("upload");
  const { options } = draft;
  const names = preview.columns.length > 0 ? preview.columns.map((column) => column.name) : preview.headers;
  const time = options.noTime ? "" : (options.time ?? preview.time ?? "");
  const key = options.key ?? preview.key;

  return (
    <>
      <Field label={t("time")} hint={t(time ? "timeHint" : "noTimeHint")}>
        <Select
          data-choice="time"
          value={time}
          disabled={bound}
          onChange={({ target }) => setOptions({ time: target.value || undefined, noTime: !target.value || undefined })}
        >
          <option value="">{t("noTime")}</option>
          {optionsOf([...new Set([...names, time])].filter(Boolean), String)}
        </Select>
      </Field>
      <Field label={t("zone")} hint={t("zoneHint")}>
        <Select value={zone} disabled={bound} onChange={({ target }) => setOptions({ zone: target.value })}>
          {optionsOf([...new Set([zone, "UTC", ...(bound ? [] : zones)])], String)}
        </Select>
      </Field>
      <Field label={t("key")} hint={t("keyHint")}>
        <KeyPicker
          names={[...new Set([...names, ...key])]}
          chosen={key}
          disabled={bound}
          onChange={(next) => setOptions({ key: next })}
        />
      </Field>
      {key.length > 0 && (
        <Field label={t("onDuplicate")}>
          <Select
            value={options.onDuplicate ?? preview.dataset.onDuplicate}
            onChange={({ target }) => setOptions({ onDuplicate: onDuplicateSchema.parse(target.value) })}
          >
            <option value="replace">{t("duplicateReplaces")}</option>
            <option value="skip">{t("duplicateSkipped")}</option>
          </Select>
        </Field>
      )}
    </>
  );
}

function NameField({ preview: { dataset }, editor, name }: PreviewProps & { name: string }): ReactNode {
  const [t, errorText] = [useTranslations("upload"), useErrorText()];
  const issue = datasetNameSchema.safeParse(name, { error: plainErrors }).error?.issues[0];
  const isTaken = dataset.exists && sameName(dataset.name, name);
  const usable = name.replaceAll(/[^\p{L}\p{N}_-]+/gu, "_").replaceAll(/^[_-]+|_$/g, "");
  return (
    <Field
      label={t("name")}
      hint={isTaken ? t("nameTaken", { dataset: dataset.name }) : t("nameHint")}
      error={issue && (name === "" ? t("nameNeeded") : errorText(splitLanguages(issue.message)))}
    >
      <Input value={name} maxLength={48} spellCheck={false} onChange={({ target }) => editor.setName(target.value)} />
      {issue && isUsableName(usable) && (
        <Button size="sm" className="self-start" onClick={() => editor.setName(usable)}>
          {t("useName", { name: usable })}
        </Button>
      )}
    </Field>
  );
}

export function Destination({ preview, editor, zone }: PreviewProps & { zone: string }): ReactNode {
  const t = useTranslations("upload");
  const { draft, companions } = editor;
  const name = draft.dataset ?? preview.dataset.name;
  const isPreviewed = sameName(preview.dataset.name, name);
  const isNew = draft.naming === true || !isUsableName(name) || (isPreviewed && !preview.dataset.exists);
  const bound = preview.dataset.bound && isPreviewed;
  const isTable = preview.dataset.table !== undefined && isPreviewed;
  const description = (companions > 0 || bound) && (
    <>
      {companions > 0 && <span className="block">{t("sharedWith", { count: companions })}</span>}
      {bound && t("fixed")}
    </>
  );
  const separate = (
    <Button size="sm" onClick={editor.separate}>
      {t("separate")}
    </Button>
  );

  return (
    <Card title={t("destination")} description={description} actions={companions > 0 && separate}>
      <div className="grid grid-cols-[repeat(auto-fill,minmax(11rem,1fr))] gap-4">
        <DatasetField value={isNew ? "" : isPreviewed ? preview.dataset.name : name} onChange={editor.setDataset} />
        {isNew && <NameField preview={preview} editor={editor} name={name} />}
        {isTable ? (
          <TableFields preview={preview} editor={editor} />
        ) : (
          <OwnFields preview={preview} editor={editor} zone={zone} bound={bound} />
        )}
        {(bound || isTable) && <EarlierImports preview={preview} editor={editor} />}
      </div>
      {isTable && <TableNotices preview={preview} editor={editor} />}
    </Card>
  );
}
