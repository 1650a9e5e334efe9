"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { api } from "@/components/api";
import { TrialTable } from "@/components/lookups/trial-card";
import { Field } from "@/components/ui/field";
import { optionsOf, TextareaField, useValue } from "@/components/ui/form-fields";
import { Select } from "@/components/ui/input";
import { ErrorNotice } from "@/components/ui/notice";
import { useFormAround } from "@/components/ui/schema-form";
import { useSettled } from "@/components/ui/use-settled";
import type { Input } from "@/server/api/client";
import { columnOf, type ColumnValues } from "../column-values";
import { SampleField } from "../sample-field";
import { RecipeFields } from "./recipe-fields";
import { expressionOf, firstSettings, type Recipe, type RecipeKind, recipeKinds } from "./recipes";

/** The results on a few records, asked for whenever typing pauses. */
function Results({ input }: { input: Input<"POST /datasets/:dataset/trial"> }): ReactNode {
  const typed = JSON.stringify(input);
  const trial = useQuery({
    queryKey: ["trial", typed],
    queryFn: () => api("POST /datasets/:dataset/trial", input),
    enabled: useSettled(typed) === typed,
    placeholderData: keepPreviousData,
    retry: false,
  });
  if (trial.error) return <ErrorNotice error={trial.error} />;
  return (
    <div aria-busy={trial.isFetching || trial.isPlaceholderData} className="aria-busy:opacity-60">
      {trial.data && <TrialTable trial={trial.data} computed />}
    </div>
  );
}

interface ExpressionEditorProps {
  dataset: string;
  hasRows: boolean;
  /** Of its column in the form around it. */
  index: number;
}

export function ExpressionEditor({ dataset, hasRows, index }: ExpressionEditorProps): ReactNode {
  const [t, form, field] = [useTranslations("computed"), useFormAround(), `columns.${index}.expression`];
  const [recipe, setRecipe] = useState<Recipe>();
  const [sample, setSample] = useState("");
  const rows = useValue<ColumnValues[]>("columns");
  // Expressions call a column by its saved name until its new one is saved.
  const edited = rows.map((row) => columnOf({ ...row, name: row.saved?.name ?? row.name }));
  const [column, columns] = [edited[index]!, edited.filter(({ name }) => name)];
  const names = columns.map(({ name }) => name);

  function follow(next: Recipe): void {
    const typeOf = (name: string): string | undefined =>
      name === column.name ? "text" : columns.find((other) => other.name === name)?.type;
    setRecipe(next);
    form.set(field, expressionOf(next, typeOf));
  }
  function choose(kind: RecipeKind | ""): void {
    // Of a column that the dataset has already, its own cell is the likely thing to change.
    const source = recipe?.source ?? (rows[index]!.saved || !hasRows ? column.name : names[0]!);
    if (kind) follow({ kind, source, settings: firstSettings(kind) });
    else setRecipe(undefined);
  }
  const input = { dataset, columns, computed: column.name, rules: [], lookups: [] };
  return (
    <div className="flex flex-col gap-3 py-2 whitespace-normal">
      <div className="grid gap-3 sm:grid-cols-3 xl:grid-cols-5">
        <Field label={t("recipe")}>
          <Select value={recipe?.kind ?? ""} onChange={({ target }) => choose(target.value as RecipeKind | "")}>
            <option value="">{t("byHand")}</option>
            {optionsOf(recipeKinds, (kind) => t(`recipes.${kind}`))}
          </Select>
        </Field>
        {recipe && <RecipeFields recipe={recipe} columns={names} onChange={follow} />}
      </div>
      {(recipe?.kind === "mask" || recipe?.kind === "hash") && <p className="text-muted">{t("rejectsKeepText")}</p>}
      <div className="grid gap-3 lg:grid-cols-2">
        <TextareaField
          name={field}
          label={t("expression")}
          hint={t("expressionHint")}
          onInput={() => setRecipe(undefined)}
        />
        <SampleField hasRows={hasRows} value={sample} onChange={setSample} />
      </div>
      {column.expression && (hasRows || sample.trim()) && (
        <Results input={{ ...input, sample: sample.trim() ? sample : undefined }} />
      )}
    </div>
  );
}
