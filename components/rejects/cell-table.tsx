"use client";

import { Pencil } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { useHasRole } from "@/components/shell/caller";
import { Button } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { ListTable } from "@/components/ui/list-table";
import { Td, Tr } from "@/components/ui/table";
import { toneClasses } from "@/components/ui/tone";
import type { ListedReject } from "@/lib/features/imports/rejects/list";
import { DismissButton } from "./dismiss-button";
import { EditedCells } from "./edited-cells";
import { RejectOrigin, useOriginHeadings } from "./reject-table";
import type { Replay } from "./use-replay";

/** Beyond this many columns, those that are empty on the whole page are left out. */
const MAX_FULL_COLUMNS = 40;
const SHOWN_LENGTH = 200;

function columnsOf(rejects: ListedReject[]): string[] {
  const all = [...new Set(rejects.flatMap(({ cells }) => Object.keys(cells)))];
  if (all.length <= MAX_FULL_COLUMNS) return all;
  return all.filter((name) => rejects.some(({ cells, column }) => column === name || cells[name]));
}

interface RowProps {
  reject: ListedReject;
  columns: string[];
  withImport: boolean;
  replay: Replay;
}

function CellRow({ reject, columns, withImport, replay }: RowProps): ReactNode {
  const t = useTranslations("rejects");
  const mayChange = useHasRole("operator");
  const { row, cells, column: faulty } = reject;
  /** The column in which an edit began. It is null once one has ended, and the button then takes the focus back. */
  const [first, setFirst] = useState<string | null>();
  const own = columns.filter((name) => Object.hasOwn(cells, name));
  return (
    <Tr>
      <RejectOrigin reject={reject} withImport={withImport} />
      {typeof first === "string" ? (
        <EditedCells reject={reject} columns={columns} first={first} replay={replay} onClose={() => setFirst(null)} />
      ) : (
        <>
          {columns.map((name) => (
            <Td
              key={name}
              className="px-2 font-mono text-xs leading-5"
              onDoubleClick={() => mayChange && setFirst(name)}
            >
              {own.includes(name) && (
                <span
                  className={cn("block min-h-5 max-w-64 truncate rounded-sm px-1", name === faulty && toneClasses.warn)}
                >
                  {cells[name]?.slice(0, SHOWN_LENGTH)}
                </span>
              )}
            </Td>
          ))}
          {mayChange && (
            <Td className="sticky right-0 w-px bg-surface">
              <div className="flex justify-end gap-1">
                <Button
                  size="sm"
                  variant="ghost"
                  aria-label={t("correctRow", { row })}
                  title={t("correct")}
                  // oxlint-disable-next-line jsx-a11y/no-autofocus -- the field that had the focus has just gone
                  autoFocus={first === null}
                  onClick={() => setFirst(own.find((name) => name === faulty) ?? own[0] ?? "")}
                >
                  <Pencil />
                </Button>
                <DismissButton reject={reject} />
              </div>
            </Td>
          )}
        </>
      )}
    </Tr>
  );
}

/** Open rejects by column, where an operator corrects or dismisses them one at a time. */
export function CellTable({
  rejects,
  ...rest
}: { rejects: ListedReject[] } & Pick<RowProps, "withImport" | "replay">): ReactNode {
  const t = useTranslations("rejects");
  const actions = useHasRole("operator") ? [{ numeric: t("actions") }] : [];
  const columns = columnsOf(rejects);
  return (
    <ListTable label={t("title")} headings={[...useOriginHeadings(rest.withImport), ...columns, ...actions]}>
      {rejects.map((reject) => (
        <CellRow key={`${reject.import} ${reject.row}`} reject={reject} columns={columns} {...rest} />
      ))}
    </ListTable>
  );
}
