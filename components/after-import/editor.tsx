"use client";

import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useApi } from "@/components/api";
import { DefinitionForm } from "@/components/datasets/definition-form";
import { useDefinitionForm } from "@/components/datasets/use-definition-form";
import { useHasRole } from "@/components/shell/caller";
import { Card } from "@/components/ui/card";
import { optionsOf, SelectField, TextareaField } from "@/components/ui/form-fields";
import type { VersionedDefinition } from "@/lib/features/datasets/describe";
import { AfterImportFailures } from "./notices";
import { TablePicker } from "./table-picker";
import { SqlTrial } from "./trial";

/** A suggestion goes after what has been typed, which it must neither replace nor repeat. */
function withStatement(text: string, statement: string | null): string {
  if (!statement || text.includes(statement)) return text;
  return text.trim() ? `${text.trim().replace(/;?$/, ";")}\n\n${statement}` : statement;
}

const sqlOf = ({ afterImport, afterUndo }: Record<"afterImport" | "afterUndo", string>) => ({
  afterImport: afterImport.trim() || null,
  afterUndo: afterUndo.trim() || null,
});

export function AfterImportEditor({ stored }: { stored: VersionedDefinition }): ReactNode {
  const t = useTranslations("afterImport");
  const dataset = stored.definition.name;
  // An attached dataset's SQL runs inside the file's transaction, and there is no undo.
  const isOwn = !stored.definition.table;
  const available = useApi("GET /after-import", {}).data?.available;
  const assisted = useHasRole("admin") && isOwn && available;
  const form = useDefinitionForm(stored, {
    valuesOf: ({ afterImport, afterUndo, afterImportFailure }) => ({
      afterImport: afterImport ?? "",
      afterUndo: afterUndo ?? "",
      afterImportFailure,
    }),
    changeOf: (values) => ({ ...values, ...sqlOf(values) }),
  });
  const { afterImport, afterUndo, afterImportFailure } = form.hookForm.watch();
  const sql = sqlOf({ afterImport, afterUndo });
  const example = `INSERT INTO orders (id, amount)\nSELECT id, amount FROM \`${dataset}\` WHERE _import = :import;`;
  return (
    <Card title={t("title")} description={t("description")}>
      <AfterImportFailures dataset={dataset} />
      {isOwn && available === false ? (
        <p className="text-muted">{t("needsMysql")}</p>
      ) : (
        <DefinitionForm form={form}>
          {assisted && (
            <TablePicker
              dataset={dataset}
              onWrite={(table) =>
                form.setAll({
                  afterImport: withStatement(afterImport, table.afterImport),
                  afterUndo: withStatement(afterUndo, table.afterUndo),
                })
              }
            />
          )}
          <TextareaField
            name="afterImport"
            label={t("label")}
            hint={t(isOwn ? "hint" : "attachedHint")}
            rows={6}
            placeholder={isOwn ? example : undefined}
          />
          {isOwn && (
            <>
              <SelectField
                name="afterImportFailure"
                label={t("onFailure.label")}
                hint={t(`onFailure.${afterImportFailure}Hint`)}
                controlClassName="w-64"
              >
                {optionsOf(["hold", "undo"], (choice) => t(`onFailure.${choice}`))}
              </SelectField>
              <TextareaField
                name="afterUndo"
                label={t("undoLabel")}
                hint={t("undoHint")}
                rows={3}
                placeholder="DELETE FROM orders WHERE import_id = :import;"
              />
            </>
          )}
          {assisted && <SqlTrial key={JSON.stringify(sql)} dataset={dataset} {...sql} />}
        </DefinitionForm>
      )}
    </Card>
  );
}
