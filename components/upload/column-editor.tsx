"use client";

import { useTranslations } from "next-intl";
import Link from "next/link";
import type { ReactNode } from "react";
import { datasetHref } from "@/components/hrefs";
import { useHasRole } from "@/components/shell/caller";
import { Button } from "@/components/ui/button";
import { optionsOf, SelectField, TextField } from "@/components/ui/form-fields";
import { FormError, SchemaForm, SubmitButton } from "@/components/ui/schema-form";
import { useSchemaForm } from "@/components/ui/use-schema-form";
import { columnTypes } from "@/lib/core/values/types";
import { type ColumnChoice, columnChoiceSchema } from "@/lib/features/imports/uploads/column-choice";
import type { PreviewColumn } from "@/lib/features/imports/uploads/preview-view";
import { choiceFor, type PreviewProps } from "./draft-editor";

interface Props extends PreviewProps {
  column: PreviewColumn;
  onDone(): void;
}

interface FormProps extends Pick<Props, "column" | "preview"> {
  chosen: ColumnChoice | undefined;
  onApply(choice: ColumnChoice): void;
  /** More buttons. */
  children: ReactNode;
}

const lacksYear = (format: string): boolean => format !== "" && !/y/i.test(format);

function ColumnForm({ column, preview, chosen, onApply, children }: FormProps): ReactNode {
  const t = useTranslations("upload.column");
  const common = useTranslations("common");
  const header = column.headers[0]!;
  const holdsTimes = (type: string): boolean => ["date", "timestamp"].includes(type || column.type);
  const form = useSchemaForm({
    values: {
      name: column.name,
      type: chosen?.type ?? "",
      clock: [chosen?.from].flat()[1] ?? "",
      format: chosen?.format ?? "",
      year: String(chosen?.year ?? ""),
    },
    schema: columnChoiceSchema,
    toInput: ({ name, type, clock, format, year }) => ({
      from: header,
      name: name.trim(),
      type: type || undefined,
      ...(holdsTimes(type) && {
        ...(clock && { from: [header, clock], type: "timestamp" }),
        format: format || undefined,
        year: lacksYear(format) ? Number(year) : undefined,
      }),
    }),
    onSubmit: async (choice) => onApply(choice),
    saves: false,
  });
  const { type, format } = form.hookForm.watch();
  return (
    <SchemaForm form={form} className="gap-3">
      <TextField
        name="name"
        label={t("name")}
        hint={t("from", { header: column.headers.join(" + ") })}
        maxLength={64}
      />
      <SelectField name="type" label={t("type")} hint={t(type ? "setHint" : "guessHint")}>
        <option value="">{column.guessed ? t("guessed", { type: common(`types.${column.type}`) }) : t("guess")}</option>
        {optionsOf(columnTypes, (each) => common(`types.${each}`))}
      </SelectField>
      {holdsTimes(type) && (
        <>
          <SelectField name="clock" label={t("clockFrom")}>
            <option value="">{t("sameColumn")}</option>
            {optionsOf(
              preview.headers.filter((other) => other !== header),
              (other) => other,
            )}
          </SelectField>
          <TextField name="format" label={t("format")} hint={t("formatHint")} />
          {lacksYear(format) && <TextField name="year" label={t("year")} inputMode="numeric" />}
        </>
      )}
      <FormError />
      <div className="flex gap-1">
        <SubmitButton className="mr-auto">{t("apply")}</SubmitButton>
        {children}
      </div>
    </SchemaForm>
  );
}

/** Renames, retypes or leaves out a column that has no rows yet. */
export function ColumnEditor({ column, preview, editor, onDone }: Props): ReactNode {
  const t = useTranslations("upload.column");
  const isAdmin = useHasRole("admin");
  const { headers, standing } = column;
  const chosen = choiceFor(editor.draft, headers);
  function finish(choice: ColumnChoice | null): void {
    editor.setColumn(headers, choice, column.name);
    onDone();
  }
  const reset = chosen && (
    <Button variant="ghost" onClick={() => finish(null)}>
      {t("reset")}
    </Button>
  );

  if (headers.length === 0 || standing === "stored" || (standing === "declared" && !isAdmin)) {
    return (
      <div className="flex flex-col items-start gap-2">
        <p>
          {headers.length > 0
            ? t("from", { header: headers.join(" + ") })
            : t(column.provided ? "filledOtherwise" : "absentWhy")}
        </p>
        <p className="text-muted">
          {t.rich("defined", {
            link: (words) => (
              <Link className="link" target="_blank" href={datasetHref(preview.dataset.name)}>
                {words}
              </Link>
            ),
          })}
        </p>
        {reset}
      </div>
    );
  }

  const leftOut = { from: headers[0]!, name: standing === "declared" ? column.name : undefined, ignore: true };
  return (
    <ColumnForm column={column} preview={preview} chosen={chosen} onApply={finish}>
      {reset}
      <Button variant="ghost" onClick={() => finish(leftOut)}>
        {t("leaveOut")}
      </Button>
    </ColumnForm>
  );
}
