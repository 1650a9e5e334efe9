"use client";

import { Columns3, Plus, SquareFunction, Trash2 } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { CheckboxField, optionsOf, SelectField, TextField, useListOf, useValue } from "@/components/ui/form-fields";
import { ListTable } from "@/components/ui/list-table";
import { Td, Tr } from "@/components/ui/table";
import { columnTypes } from "@/lib/core/values/types";
import { columnsPart, type ColumnValues, valuesOfColumn } from "./column-values";
import { ExpressionEditor } from "./computed/expression-editor";
import { DefinitionForm } from "./definition-form";
import { type EditorProps, useDefinitionForm } from "./use-definition-form";

const HEADINGS = ["name", "from", "type", "format", "expression", "leaveOut"];

interface ColumnRowProps extends EditorProps {
  index: number;
  isComputing: boolean;
  onToggleComputing(this: void): void;
  onRemove(this: void): void;
}

function ColumnRow({ stored, hasRows, index, isComputing, onToggleComputing, onRemove }: ColumnRowProps): ReactNode {
  const computed = useTranslations("computed");
  const [t, types] = [useTranslations("datasets.columns"), useTranslations("common.types")];
  const { definition, storedColumns } = stored;
  const { saved, ...column } = useValue<ColumnValues>(`columns.${index}`);
  const name = saved?.name ?? column.name;
  const [isTime, isKey] = [definition.time === name, definition.key.includes(name)];
  const isLookedUp = definition.lookups.some(({ add }) => Object.hasOwn(add, name));
  const isStored = saved !== null && storedColumns.includes(name);
  const isTables = isStored && definition.table !== undefined;
  const type = column.type || saved?.type;
  const cell = (key: string) => ({
    name: `columns.${index}.${key}`,
    label: t(`${key}Of`, { name }),
    labelHidden: true,
  });
  return (
    <>
      <Tr className="*:align-top">
        <Td className="min-w-44">
          <TextField {...cell("name")} disabled={column.ignore || isTables} />
        </Td>
        <Td className="min-w-36">
          <TextField
            {...cell("from")}
            disabled={isLookedUp || Array.isArray(saved?.from)}
            placeholder={isLookedUp ? t("lookedUp") : name}
          />
        </Td>
        <Td>
          <SelectField {...cell("type")} className="w-48" disabled={column.ignore || (hasRows && isTime) || isTables}>
            {(!saved?.type || saved.guessed || !hasRows) && (
              <option value="">{saved?.guessed ? t("guessed", { type: types(saved.type!) }) : t("guess")}</option>
            )}
            {optionsOf(columnTypes, types)}
          </SelectField>
        </Td>
        <Td className="min-w-36">
          {(type === "date" || type === "timestamp") && (
            <TextField {...cell("format")} controlClassName="font-mono text-xs" placeholder={t("anyFormat")} />
          )}
        </Td>
        <Td>
          <Button
            variant="ghost"
            aria-label={column.expression ? undefined : computed("computeOf", { name })}
            aria-expanded={isComputing}
            disabled={!name.trim() || column.ignore || isLookedUp || definition.table?.writable === false}
            onClick={onToggleComputing}
          >
            <SquareFunction />
            {column.expression ? (
              <code className="max-w-40 truncate text-xs">{column.expression}</code>
            ) : (
              computed("compute")
            )}
          </Button>
        </Td>
        <Td>
          <div className="flex h-8 items-center gap-2">
            {isTime && <Badge tone="accent">{t("isTime")}</Badge>}
            {isKey && <Badge tone="accent">{t("isKey")}</Badge>}
            {!isTime && !isKey && (
              <CheckboxField name={`columns.${index}.ignore`} aria-label={t("leaveOutOf", { name })} />
            )}
            {!isStored && (
              <Button variant="ghost" size="icon" aria-label={t("remove", { name })} onClick={onRemove}>
                <Trash2 />
              </Button>
            )}
          </div>
        </Td>
      </Tr>
      {isComputing && name.trim() && (
        <tr className="border-b">
          <Td colSpan={HEADINGS.length}>
            <ExpressionEditor dataset={definition.name} hasRows={hasRows} index={index} />
          </Td>
        </tr>
      )}
    </>
  );
}

export function ColumnsEditor({ stored, hasRows }: EditorProps): ReactNode {
  const [t, computed] = [useTranslations("datasets.columns"), useTranslations("computed")];
  const { table } = stored.definition;
  const form = useDefinitionForm(stored, columnsPart);
  const { fields, append, remove } = useListOf(form, "columns");
  const [computing, setComputing] = useState<number>();
  const add = (
    <Button size="sm" onClick={() => append(valuesOfColumn(null))}>
      <Plus />
      {t("add")}
    </Button>
  );
  const description = table ? (table.writable ? "ofWritableTables" : "ofTables") : "description";
  return (
    <DefinitionForm form={form}>
      <Card flush title={t("title")} description={t(description)} actions={table?.writable !== false && add}>
        {fields.length === 0 ? (
          <EmptyState icon={<Columns3 />} title={t("empty")} description={t("emptyDescription")} />
        ) : (
          <ListTable
            label={t("title")}
            headings={HEADINGS.map((heading) => (heading === "expression" ? computed(heading) : t(heading)))}
          >
            {fields.map(({ id }, index) => (
              <ColumnRow
                key={id}
                stored={stored}
                hasRows={hasRows}
                index={index}
                isComputing={index === computing}
                onToggleComputing={() => setComputing(index === computing ? undefined : index)}
                onRemove={() => (setComputing(undefined), remove(index))}
              />
            ))}
          </ListTable>
        )}
      </Card>
    </DefinitionForm>
  );
}
