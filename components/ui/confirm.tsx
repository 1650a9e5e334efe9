"use client";

import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Button } from "./button";
import { Dialog, DialogActions, type DialogProps } from "./dialog";
import { ErrorNotice, type RemedyHandlers } from "./notice";

interface ConfirmProps extends Omit<DialogProps, "placement" | "className"> {
  /** What will happen, and what cannot be taken back. */
  description: ReactNode;
  confirmLabel: string;
  closeLabel?: string;
  /** The dialog closes when this succeeds, and shows the error when it fails. */
  onConfirm(): Promise<unknown>;
  onRemedy?: RemedyHandlers;
  danger?: boolean;
  disabled?: boolean;
}

export function Confirm({
  confirmLabel,
  closeLabel,
  onConfirm,
  onRemedy,
  danger,
  disabled,
  open,
  onOpenChange,
  children,
  ...dialog
}: ConfirmProps): ReactNode {
  const [ownOpen, setOwnOpen] = useState(false);
  const work = useMutation({ mutationFn: () => onConfirm(), onSuccess: () => setOpen(false) });

  function setOpen(next: boolean): void {
    if (work.isError) work.reset();
    setOwnOpen(next);
    onOpenChange?.(next);
  }

  return (
    <Dialog {...dialog} open={open ?? ownOpen} onOpenChange={setOpen} className="max-w-md">
      {children}
      <ErrorNotice error={work.error} onRemedy={onRemedy} />
      <DialogActions closeLabel={closeLabel}>
        <Button
          variant={danger ? "danger" : "primary"}
          busy={work.isPending}
          disabled={disabled}
          onClick={() => work.mutate()}
        >
          {confirmLabel}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
