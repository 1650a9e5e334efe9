"use client";

import { FileUp, Plus } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useRef } from "react";
import { Button } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { EmptyState } from "@/components/ui/empty-state";

type OnFiles = (files: File[]) => void;

export function FilePicker({ onFiles, first }: { onFiles: OnFiles; first?: boolean }): ReactNode {
  const t = useTranslations("upload");
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <input
        ref={input}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          onFiles([...target.files!]);
          target.value = "";
        }}
      />
      <Button
        variant={first ? "primary" : "secondary"}
        size={first ? "lg" : "sm"}
        onClick={() => input.current!.click()}
      >
        {!first && <Plus />}
        {t(first ? "choose" : "addFiles")}
      </Button>
    </>
  );
}

export function DropZone({ onFiles, over }: { onFiles: OnFiles; over: boolean }): ReactNode {
  const t = useTranslations("upload");
  return (
    <div
      className={cn(
        "grid min-h-96 place-items-center rounded-lg border-2 border-dashed border-line-strong bg-surface transition-colors",
        over && "border-accent bg-accent-soft",
      )}
    >
      <EmptyState icon={<FileUp />} title={t("drop")} description={t("dropHint")}>
        <FilePicker onFiles={onFiles} first />
      </EmptyState>
    </div>
  );
}
