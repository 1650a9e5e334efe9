"use client";

import { Plus, X } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useId } from "react";
import { useApi } from "@/components/api";
import { Button } from "@/components/ui/button";
import {
  CheckboxField,
  optionsOf,
  SelectField,
  TextareaField,
  TextField,
  useList,
  useValue,
} from "@/components/ui/form-fields";
import { Suggestions } from "@/components/ui/input";
import { placeholdersFor } from "@/lib/core/dataset/lookup-values";
import { type LookupValues, numberSettings, type OriginField, originFields, replyConditions } from "./form-values";

const EXAMPLE_URLS = {
  dataset: "",
  mysql: "mysql://user:password@host:3306/database",
  redis: "redis://:password@host:6379/0",
  http: "https://host/ip/{value}",
};
const row = "grid gap-3 sm:grid-cols-2 lg:grid-cols-4";

interface Props {
  /** The lookup's, in the form. */
  path: string;
  lookup: LookupValues;
  /** The ids of datalists: of the dataset's columns, and of the origin's fields. */
  columnList: string;
  fieldList: string;
}

const placeholdersOf = ({ alsoMatch }: LookupValues): string[] => placeholdersFor(1 + alsoMatch.length);

function HttpFields({ path, lookup }: Props): ReactNode {
  const t = useTranslations("lookups.origin");
  const names = placeholdersOf(lookup);
  const example = JSON.stringify(Object.fromEntries(names.map((name, index) => [`field${index + 1}`, name])));
  const field = (setting: OriginField) => ({ name: `${path}.origin.${setting}`, label: t(setting) });
  const wide = "sm:col-span-2 lg:col-span-3";
  return (
    <>
      <div className={row}>
        <SelectField {...field("method")}>{optionsOf(["GET", "POST"], String)}</SelectField>
        {lookup.origin.method === "POST" && (
          <TextareaField
            {...field("body")}
            hint={t("bodyHint", { names: names.join(" ") })}
            className={wide}
            placeholder={example}
          />
        )}
      </div>
      <div className={row}>
        {replyConditions.map((setting) => (
          <TextareaField key={setting} {...field(setting)} hint={t(`${setting}Hint`)} className="sm:col-span-2" />
        ))}
      </div>
      <details>
        <summary className="cursor-pointer text-muted">{t("more")}</summary>
        <div className={`mt-3 ${row}`}>
          <TextareaField {...field("headers")} hint={t("headersHint")} className={wide} />
          <TextField {...field("notFound")} placeholder="404" />
          {numberSettings.map((setting) => (
            <TextField key={setting} {...field(setting)} inputMode="decimal" placeholder={t(`defaults.${setting}`)} />
          ))}
        </div>
      </details>
    </>
  );
}

function FurtherMatches({ path, lookup: { alsoMatch, type }, columnList, fieldList }: Props): ReactNode {
  const t = useTranslations("lookups.lookup");
  const { fields, append, remove } = useList(`${path}.alsoMatch`);
  return (
    <>
      {fields.map(({ id }, index) => (
        <div key={id} className={row}>
          <TextField required name={`${path}.alsoMatch.${index}.column`} label={t("alsoMatch")} list={columnList} />
          {(type === "dataset" || type === "mysql") && (
            <TextField required name={`${path}.alsoMatch.${index}.field`} label={t("alsoKey")} list={fieldList} />
          )}
          <Button
            variant="ghost"
            size="icon"
            className="mt-6"
            aria-label={t("removeMatch", { column: alsoMatch[index]?.column ?? "" })}
            onClick={() => remove(index)}
          >
            <X />
          </Button>
        </div>
      ))}
      <Button variant="ghost" className="self-start" onClick={() => append({ column: "", field: "" })}>
        <Plus />
        {t("addMatch")}
      </Button>
    </>
  );
}

function FilledColumns({ path, lookup: { add, type }, fieldList }: Props): ReactNode {
  const t = useTranslations("lookups.lookup");
  const { fields, append, remove } = useList(`${path}.add`);
  return fields.map(({ id }, index) => (
    <div key={id} className={row}>
      <TextField required name={`${path}.add.${index}.column`} label={t("fill")} />
      <TextField
        required
        name={`${path}.add.${index}.field`}
        label={t("field")}
        list={fieldList}
        placeholder={t(`fieldHint.${type}`)}
      />
      <div className="mt-6 flex gap-1">
        {fields.length > 1 && (
          <Button
            variant="ghost"
            size="icon"
            aria-label={t("removeField", { column: add[index]?.column ?? "" })}
            onClick={() => remove(index)}
          >
            <X />
          </Button>
        )}
        {index === fields.length - 1 && (
          <Button variant="ghost" onClick={() => append({ column: "", field: "" })}>
            <Plus />
            {t("addField")}
          </Button>
        )}
      </div>
    </div>
  ));
}

export function LookupFields({ path, columnList }: Pick<Props, "path" | "columnList">): ReactNode {
  const t = useTranslations("lookups");
  const lookup = useValue<LookupValues>(path);
  const { type, origin } = lookup;
  const [datasetList, fieldList] = [useId(), useId()];
  const datasets = useApi("GET /datasets").data?.datasets.map(({ name }) => name) ?? [];
  const isKnown = type === "dataset" && datasets.includes(origin.name);
  const originQuery = useApi("GET /datasets/:dataset", { dataset: origin.name }, { enabled: isKnown });
  const fields = originQuery.data?.columns.map(({ name }) => name);
  const names = placeholdersOf(lookup);
  const hintOf = (setting: OriginField): string | false => {
    if (origin[setting].includes("***")) return t("origin.secretKept");
    if (setting === "hash") return t("origin.hashHint", { example: ["item", ...names].join(":") });
    return type === "http" && names.length > 1 && t("origin.urlHint", { names: names.join(" ") });
  };
  const choice = (setting: "type" | "when" | "onMissing", options: string[]): ReactNode => (
    <SelectField name={`${path}.${setting}`} label={t(`lookup.${setting}`)}>
      {optionsOf(options, (option) => t(`lookup.choices.${option}`))}
    </SelectField>
  );
  const parts = { path, lookup, columnList, fieldList };
  return (
    <div className="flex min-w-0 grow flex-col gap-3">
      <div className={row}>
        <TextField required name={`${path}.match`} label={t("lookup.match")} list={columnList} />
        {choice("type", Object.keys(originFields))}
        {choice("when", ["import", "after"])}
        {lookup.when === "import" && choice("onMissing", ["null", "reject"])}
      </div>
      <div className={row}>
        {originFields[type].map((setting) => (
          <TextField
            key={setting}
            required
            name={`${path}.origin.${setting}`}
            label={t(`origin.${setting}`)}
            hint={hintOf(setting)}
            className={setting === "url" || setting === "hash" ? "sm:col-span-2" : undefined}
            list={setting === "name" ? datasetList : setting === "key" ? fieldList : undefined}
            placeholder={setting === "url" ? EXAMPLE_URLS[type] : undefined}
          />
        ))}
      </div>
      <FurtherMatches {...parts} />
      <FilledColumns {...parts} />
      {lookup.when === "import" && lookup.onMissing === "reject" && (
        <CheckboxField name={`${path}.expected`} label={t("rules.expected")} />
      )}
      {type === "http" && <HttpFields {...parts} />}
      <Suggestions id={datasetList} values={datasets} />
      <Suggestions id={fieldList} values={type === "redis" ? ["value"] : (isKnown && fields) || []} />
    </div>
  );
}
