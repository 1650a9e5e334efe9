"use client";

import { X } from "lucide-react";
import { useTranslations } from "next-intl";
import { Dialog as Radix } from "radix-ui";
import { type ComponentProps, createContext, type ReactNode, useCallback, useRef, useState } from "react";
import { Button } from "./button";
import { cn } from "./cn";

const placements = {
  center: "inset-x-3 top-[8vh] mx-auto max-h-[84vh] max-w-lg rounded-xl border",
  side: "inset-y-0 right-0 w-full max-w-xl border-l",
};

export interface DialogProps {
  title: ReactNode;
  description?: ReactNode;
  /** The button that opens it. Without one, set `open`. */
  trigger?: ReactNode;
  open?: boolean;
  onOpenChange?(open: boolean): void;
  placement?: keyof typeof placements;
  className?: string;
  children?: ReactNode;
}

/** Tells the dialog that it holds unsaved edits, until the function that it returns is called. */
export const DialogEditsContext = createContext<(() => () => void) | null>(null);

export function Dialog({
  title,
  description,
  trigger,
  placement = "center",
  className,
  children,
  open,
  onOpenChange,
}: DialogProps): ReactNode {
  const t = useTranslations("common");
  const [ownOpen, setOwnOpen] = useState(false);
  const [isAsking, setAsking] = useState(false);
  // Radix gives the focus back only to a trigger.
  const opener = useRef<HTMLElement>(null);
  const unsavedForms = useRef(0);
  const holdEdits = useCallback(() => {
    unsavedForms.current++;
    return () => void unsavedForms.current--;
  }, []);

  function setOpen(next: boolean): void {
    setOwnOpen(next);
    onOpenChange?.(next);
  }

  return (
    <Radix.Root
      open={open ?? ownOpen}
      onOpenChange={(next) => (!next && unsavedForms.current > 0 ? setAsking(true) : setOpen(next))}
    >
      {trigger && <Radix.Trigger asChild>{trigger}</Radix.Trigger>}
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-40 bg-scrim" />
        <Radix.Content
          onCloseAutoFocus={trigger ? undefined : () => opener.current?.focus()}
          onOpenAutoFocus={() => (opener.current = document.activeElement as HTMLElement | null)}
          className={cn(
            "fixed z-40 flex animate-appear flex-col gap-4 overflow-y-auto bg-surface p-5 shadow-float outline-none *:shrink-0",
            placements[placement],
            className,
          )}
          {...(description ? {} : { "aria-describedby": undefined })}
        >
          <div className="pr-8">
            <Radix.Title className="text-lg font-semibold wrap-anywhere">{title}</Radix.Title>
            {description && <Radix.Description className="mt-1 text-muted">{description}</Radix.Description>}
          </div>
          <DialogEditsContext value={holdEdits}>{children}</DialogEditsContext>
          <DiscardQuestion open={isAsking} onClose={() => setAsking(false)} onDiscard={() => setOpen(false)} />
          <Radix.Close asChild>
            <Button variant="ghost" size="icon" className="absolute top-4 right-4" aria-label={t("close")}>
              <X />
            </Button>
          </Radix.Close>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

/** A dialog's last row: a button that closes it, then the given ones. */
export function DialogActions({
  closeLabel,
  className,
  children,
  ...props
}: ComponentProps<"div"> & { closeLabel?: string }): ReactNode {
  const t = useTranslations("common");
  return (
    <div className={cn("flex flex-wrap justify-end gap-2 pt-1", className)} {...props}>
      <Radix.Close asChild>
        <Button>{closeLabel ?? t("cancel")}</Button>
      </Radix.Close>
      {children}
    </div>
  );
}

interface DiscardQuestionProps {
  open: boolean;
  onClose(): void;
  onDiscard(): void;
}

export function DiscardQuestion({ open, onClose, onDiscard }: DiscardQuestionProps): ReactNode {
  const t = useTranslations("form.unsaved");
  return (
    <Dialog open={open} onOpenChange={onClose} title={t("title")} description={t("description")} className="max-w-md">
      <DialogActions closeLabel={t("keep")}>
        <Button variant="danger" onClick={() => (onClose(), onDiscard())}>
          {t("discard")}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
