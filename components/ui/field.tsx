"use client";

import { createContext, type ReactNode, useContext, useId } from "react";
import { cn } from "./cn";

interface ControlProps {
  id?: string;
  "aria-describedby"?: string;
  "aria-invalid"?: boolean;
}

const FieldContext = createContext<ControlProps>({});

/** What ties a control to the `Field` around it. */
export function useFieldControl(): ControlProps {
  return useContext(FieldContext);
}

export interface FieldProps {
  label: ReactNode;
  /** Only screen readers get the label, as in a table's cell. */
  labelHidden?: boolean;
  hint?: ReactNode;
  error?: ReactNode;
  className?: string;
  /** Holds one `Input`, `Select` or `Textarea`. */
  children: ReactNode;
}

export function Field({ label, labelHidden, hint, error, className, children }: FieldProps): ReactNode {
  const id = useId();
  const note = error || hint;
  const noteId = note ? `${id}-note` : undefined;
  return (
    <div className={cn("relative flex min-w-0 flex-col gap-1", className)}>
      <label htmlFor={id} className={labelHidden ? "sr-only" : "font-medium"}>
        {label}
      </label>
      <FieldContext value={{ id, "aria-describedby": noteId, "aria-invalid": error ? true : undefined }}>
        {children}
      </FieldContext>
      {note && (
        <p id={noteId} className={cn("text-xs", error ? "text-danger" : "text-muted")}>
          {note}
        </p>
      )}
    </div>
  );
}
