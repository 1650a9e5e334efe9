"use client";

import { Repeat, X } from "lucide-react";
import { useTranslations } from "next-intl";
import type { KeyboardEvent, ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Textarea } from "@/components/ui/input";
import { Td } from "@/components/ui/table";
import { UnsavedGuard } from "@/components/ui/unsaved-guard";
import { useSchemaForm } from "@/components/ui/use-schema-form";
import { correctionSchema } from "@/lib/features/imports/rejects/correction";
import type { ListedReject } from "@/lib/features/imports/rejects/list";
import type { Replay } from "./use-replay";

interface EditedCellsProps {
  reject: ListedReject;
  columns: string[];
  /** The column that gets the focus. */
  first: string;
  replay: Replay;
  onClose(): void;
}

/** A reject's cells as fields. No `form` element may stand inside a table's row, so Enter is handled here. */
export function EditedCells({ reject, columns, first, replay, onClose }: EditedCellsProps): ReactNode {
  const [t, common] = [useTranslations("rejects"), useTranslations("common")];
  const { import: id, row, cells, column: faulty } = reject;
  // Fields go by position, because the form would read a dot in a column's name as a path.
  const names = Object.keys(cells);
  // A text area gives every line break as \n, which must not count as a change.
  const texts = names.map((name) => (cells[name] ?? "").replace(/\r\n?/g, "\n"));
  const form = useSchemaForm({
    values: { texts },
    schema: correctionSchema,
    toInput(edited) {
      const changes = edited.texts.flatMap((text, index) => (text === texts[index] ? [] : [[names[index], text]]));
      return { id, row, cells: Object.fromEntries(changes) };
    },
    onSubmit: (correction) => replay.mutateAsync(correction).then(onClose),
  });
  const send = (): void => void (replay.isPending || form.submit());

  function onKeyDown(event: KeyboardEvent): void {
    // An input method takes Enter and Escape for itself.
    if (event.nativeEvent.isComposing) return;
    if (event.key === "Escape") onClose();
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    send();
  }

  return (
    <>
      {columns.map((name) => (
        <Td key={name} className="px-2 font-mono text-xs leading-5">
          {names.includes(name) && (
            <Textarea
              {...form.hookForm.register(`texts.${names.indexOf(name)}`)}
              rows={1}
              readOnly={form.isReadOnly}
              aria-label={name}
              aria-invalid={name === faulty}
              // oxlint-disable-next-line jsx-a11y/no-autofocus -- the person has just asked to edit this cell
              autoFocus={name === first}
              spellCheck={false}
              className="block field-sizing-content max-h-40 w-auto max-w-96 min-w-16 resize-none px-1 py-0.5"
              onKeyDown={onKeyDown}
            />
          )}
        </Td>
      ))}
      <Td className="sticky right-0 w-px bg-surface">
        <div className="flex justify-end gap-1">
          <Button size="sm" variant="primary" busy={form.isPending} onClick={send}>
            <Repeat />
            {t("replay")}
          </Button>
          <Button size="sm" variant="ghost" aria-label={common("cancel")} onClick={onClose}>
            <X />
          </Button>
        </div>
        {form.isUnsaved && !form.isPending && <UnsavedGuard />}
      </Td>
    </>
  );
}
