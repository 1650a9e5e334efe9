"use client";

import { useTranslations } from "next-intl";
import type { ComponentProps, ReactNode } from "react";
import { TextField } from "@/components/ui/form-fields";
import type { SourceValues } from "./form-values";

export function SourceField(
  props: Omit<ComponentProps<typeof TextField>, "label"> & { name: keyof SourceValues },
): ReactNode {
  return <TextField label={useTranslations("sources.form.labels")(props.name)} {...props} />;
}

export function FormSection({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section className="grid grid-cols-6 gap-3 border-t pt-4 max-sm:*:col-span-6">
      <h3 className="col-span-6 text-base font-semibold">{title}</h3>
      {children}
    </section>
  );
}
