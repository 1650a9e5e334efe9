"use client";

import { ArrowRight } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { z } from "zod";
import { Button } from "@/components/ui/button";
import { optionsOf, SelectField, TextField } from "@/components/ui/form-fields";
import { Callout } from "@/components/ui/notice";
import { SchemaForm, SubmitButton } from "@/components/ui/schema-form";
import { useSchemaForm } from "@/components/ui/use-schema-form";
import { columnChoiceSchema } from "@/lib/features/imports/uploads/column-choice";
import type { Details } from "./details";
import type { DraftEditor } from "./draft-editor";

interface Props {
  details: Details;
  editor: DraftEditor;
}

/** No column's name starts with a space, so these cannot be mistaken for one. */
const [AS_NEW, LEFT_OUT] = [" new", " out"];

const answerSchema = z.string().min(1);

export function Mapping({ details: { missing, added }, editor }: Props): ReactNode {
  const t = useTranslations("upload.question");
  const form = useSchemaForm({
    values: { answers: added.map(() => "") },
    schema: z.object({ answers: z.array(answerSchema) }),
    async onSubmit({ answers }) {
      for (const [i, from] of added.entries()) {
        const name = answers[i] === AS_NEW ? undefined : answers[i];
        editor.setColumn([from], name === LEFT_OUT ? { from, ignore: true } : { from, name });
      }
    },
    saves: false,
  });
  const answers = form.hookForm.watch("answers");
  return (
    <Callout tone="warn" title={t("mapping")}>
      <p>{t("mappingWhy", { missing: missing.join(", ") })}</p>
      <SchemaForm form={form} className="mt-3 mb-1 gap-3">
        <div className="grid w-fit max-w-full grid-cols-[minmax(0,auto)_auto_minmax(0,16rem)] items-start gap-x-3 gap-y-2">
          {added.map((header, i) => (
            <div key={header} className="contents">
              <span className="truncate leading-8 font-medium">{header}</span>
              <ArrowRight className="mt-2 text-muted" />
              <SelectField name={`answers.${i}`} label={header} labelHidden>
                <option value="">{t("chooseOne")}</option>
                {missing.map((name) => (
                  <option key={name} value={name} disabled={answers.includes(name) && answers[i] !== name}>
                    {t("isColumn", { name })}
                  </option>
                ))}
                <option value={AS_NEW}>{t("isNew")}</option>
                <option value={LEFT_OUT}>{t("leaveOut")}</option>
              </SelectField>
            </div>
          ))}
        </div>
        <div className="flex flex-wrap gap-2">
          <SubmitButton variant="secondary">{t("apply")}</SubmitButton>
          <Button variant="ghost" onClick={() => editor.setOptions({ header: false })}>
            {t("noHeader")}
          </Button>
        </div>
      </SchemaForm>
    </Callout>
  );
}

/** The file lacks the time column or a column of the key, at least by that name. */
export function MissingColumn({ details: { missing, headers }, editor }: Props): ReactNode {
  const t = useTranslations("upload.question");
  const name = missing[0]!;
  const form = useSchemaForm({
    values: { from: "" },
    schema: z.object({ from: answerSchema }),
    onSubmit: async ({ from }) => editor.setColumn([from], { from, name }),
    saves: false,
  });
  return (
    <Callout tone="warn" title={t("missing", { name })}>
      <p>{t("missingWhy", { name })}</p>
      <SchemaForm form={form} className="mt-2 mb-1 max-w-sm flex-row items-start gap-2">
        <SelectField name="from" label={t("missingLabel", { name })} labelHidden className="grow">
          <option value="">{t("chooseOne")}</option>
          {optionsOf(headers, (header) => header)}
        </SelectField>
        <SubmitButton variant="secondary">{t("apply")}</SubmitButton>
      </SchemaForm>
    </Callout>
  );
}

export function TimeFormat({ details: { column, text, from }, editor }: Props): ReactNode {
  const t = useTranslations("upload.question");
  const form = useSchemaForm({
    values: { format: "" },
    schema: z.object({ format: answerSchema.pipe(columnChoiceSchema.shape.format.unwrap().unwrap()) }),
    onSubmit: async ({ format }) =>
      editor.setColumn(from, { from: from.length > 1 ? from : from[0]!, name: column, format }, column),
    saves: false,
  });
  return (
    <Callout tone="warn" title={t("format", { column })}>
      <p>{t("formatWhy", { text })}</p>
      <SchemaForm form={form} className="mt-2 mb-1 max-w-sm flex-row items-start gap-2">
        <TextField name="format" label={t("formatLabel")} labelHidden placeholder="dd/MM/yy HH:mm" className="grow" />
        <SubmitButton variant="secondary">{t("apply")}</SubmitButton>
      </SchemaForm>
    </Callout>
  );
}
