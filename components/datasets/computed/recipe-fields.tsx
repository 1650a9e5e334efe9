"use client";

import { useTranslations } from "next-intl";
import { type ReactNode, useId } from "react";
import { Field } from "@/components/ui/field";
import { optionsOf } from "@/components/ui/form-fields";
import { Input, Select, Suggestions, Textarea } from "@/components/ui/input";
import { type Recipe, recipeSettings, type SettingName } from "./recipes";

interface RecipeFieldsProps {
  recipe: Recipe;
  columns: string[];
  onChange(recipe: Recipe): void;
}

const textControl = (value: string | undefined, set: (text: string) => void) => ({
  value: value ?? "",
  onChange: (event: { target: { value: string } }) => set(event.target.value),
});

/** They only write the expression, so they are no values of the form around them. */
export function RecipeFields({ recipe, columns, onChange }: RecipeFieldsProps): ReactNode {
  const [t, columnList] = [useTranslations("computed"), useId()];
  const { kind, source, settings } = recipe;
  const fields = Object.entries(recipeSettings[kind]) as Array<[SettingName, string | string[]]>;
  return (
    <>
      <Field label={t("source")}>
        <Input list={columnList} {...textControl(source, (text) => onChange({ ...recipe, source: text }))} />
      </Field>
      {fields.map(([name, choices]) => {
        const control = textControl(settings[name], (text) =>
          onChange({ ...recipe, settings: { ...settings, [name]: text } }),
        );
        const wording = (choice: string): string => (name === "letters" ? t(`letters.${choice}`) : choice);
        return (
          <Field key={name} label={t(`settings.${name}`)}>
            {Array.isArray(choices) ? (
              <Select {...control}>{optionsOf(choices, wording)}</Select>
            ) : name === "pairs" ? (
              <Textarea rows={3} placeholder={t("pairsExample")} {...control} />
            ) : (
              <Input list={name === "operand" ? columnList : undefined} {...control} />
            )}
          </Field>
        );
      })}
      <Suggestions id={columnList} values={columns} />
    </>
  );
}
