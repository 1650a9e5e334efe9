"use client";

import { Plus, Trash2 } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useId } from "react";
import { DefinitionForm } from "@/components/datasets/definition-form";
import { type EditorProps, useDefinitionForm } from "@/components/datasets/use-definition-form";
import { useHasRole } from "@/components/shell/caller";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { useList } from "@/components/ui/form-fields";
import { Suggestions } from "@/components/ui/input";
import { newLookup, newRule, rulesAndLookupsPart } from "./form-values";
import { LookupFields } from "./lookup-fields";
import { PassCard } from "./pass-card";
import { RuleFields } from "./rule-fields";
import { TrialCard } from "./trial-card";

interface ItemsCardProps {
  list: "rules" | "lookups";
  /** Gets the path of an item in the form. */
  children(path: string): ReactNode;
}

function ItemsCard({ list, children }: ItemsCardProps): ReactNode {
  const t = useTranslations(list === "rules" ? "lookups.rules" : "lookups.lookup");
  const { fields, append, remove } = useList(list);
  const add = (
    <Button size="sm" onClick={() => append(list === "rules" ? newRule : newLookup)}>
      <Plus />
      {t("add")}
    </Button>
  );
  return (
    <Card flush title={t("title")} description={t("description")} actions={add}>
      {fields.length === 0 && <p className="p-4 text-muted">{t("none")}</p>}
      {fields.map(({ id }, index) => (
        <fieldset
          key={id}
          aria-label={t("numbered", { number: index + 1 })}
          className="flex min-w-0 items-start gap-2 border-b p-4 last:border-b-0"
        >
          {children(`${list}.${index}`)}
          <Button
            variant="ghost"
            size="icon"
            className="mt-6"
            aria-label={t("remove", { number: index + 1 })}
            onClick={() => remove(index)}
          >
            <Trash2 />
          </Button>
        </fieldset>
      ))}
    </Card>
  );
}

export function RulesLookupsEditor({ stored, hasRows }: EditorProps): ReactNode {
  const { definition } = stored;
  const [columnList, isAdmin] = [useId(), useHasRole("admin")];
  const form = useDefinitionForm(stored, rulesAndLookupsPart);
  const { rules, lookups } = form.hookForm.watch();
  const columns = [
    ...definition.columns.flatMap(({ name, ignore }) => (ignore ? [] : name)),
    ...lookups.flatMap(({ add }) => add.map(({ column }) => column)),
  ];
  return (
    <div className="flex flex-col gap-4">
      {hasRows && definition.lookups.length > 0 && <PassCard dataset={definition.name} />}
      <DefinitionForm form={form}>
        <ItemsCard list="rules">{(path) => <RuleFields path={path} columnList={columnList} />}</ItemsCard>
        <ItemsCard list="lookups">{(path) => <LookupFields path={path} columnList={columnList} />}</ItemsCard>
        {isAdmin && rules.length + lookups.length > 0 && (
          <TrialCard
            dataset={definition.name}
            hasRows={hasRows}
            edited={rulesAndLookupsPart.changeOf({ rules, lookups })}
          />
        )}
        <Suggestions id={columnList} values={columns} />
      </DefinitionForm>
    </div>
  );
}
