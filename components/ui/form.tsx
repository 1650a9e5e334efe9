"use client";

import type { ReactNode } from "react";
import { cn } from "./cn";

interface FormProps {
  /** Gets the values of the controls that have a `name`. */
  onSubmit(values: Record<string, string>): void;
  className?: string;
  children: ReactNode;
}

export function Form({ onSubmit, className, children }: FormProps): ReactNode {
  return (
    <form
      // Sent before the page's script has loaded, a GET would put a password into the address.
      method="post"
      className={cn("flex flex-col gap-4", className)}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit(Object.fromEntries(new FormData(event.currentTarget)) as Record<string, string>);
      }}
    >
      {children}
    </form>
  );
}
