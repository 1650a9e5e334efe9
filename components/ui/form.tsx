"use client";

import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";

/** The bare element, for a search box and the like. A form that sends fields to the API is a `SchemaForm`. */
export function Form({
  onSubmit,
  className,
  ...props
}: Omit<ComponentProps<"form">, "onSubmit"> & { onSubmit(): void }): ReactNode {
  return (
    <form
      // Sent before the page's script has loaded, a GET would put a password into the address.
      method="post"
      className={cn("flex flex-col gap-4", className)}
      onSubmit={(event) => {
        event.preventDefault();
        // React passes the event on through a dialog to the form that opened it.
        event.stopPropagation();
        onSubmit();
      }}
      {...props}
    />
  );
}
