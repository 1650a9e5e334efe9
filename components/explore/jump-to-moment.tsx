"use client";

import { Crosshair } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { z } from "zod";
import { api } from "@/components/api";
import { Button } from "@/components/ui/button";
import { TextField } from "@/components/ui/form-fields";
import { Popover } from "@/components/ui/popover";
import { FormError, SchemaForm, SubmitButton } from "@/components/ui/schema-form";
import { useSchemaForm } from "@/components/ui/use-schema-form";
import type { Order } from "@/lib/core/query/types";
import { useScope } from "./scope";

export function JumpToMoment({ order, onFound }: { order: Order; onFound(offset: number): void }): ReactNode {
  const t = useTranslations("explore.jump");
  const { selection, outline } = useScope();
  const [open, setOpen] = useState(false);
  const form = useSchemaForm({
    values: { time: "" },
    schema: z.object({ time: z.string().trim().min(1) }),
    saves: false,
    fieldOf: (code) => (code === "TIME_UNREADABLE" ? "time" : undefined),
    async onSubmit({ time }) {
      const { offset } = await api("GET /datasets/:dataset/position", { ...selection, order, time });
      setOpen(false);
      onFound(offset);
    },
  });
  const trigger = (
    <Button variant="ghost" size="sm">
      <Crosshair />
      <span>{t("title")}</span>
    </Button>
  );
  return (
    <Popover trigger={trigger} label={t("title")} align="end" open={open} onOpenChange={setOpen} className="w-80">
      <SchemaForm form={form} className="gap-2">
        <div className="flex items-start gap-2">
          <TextField
            name="time"
            className="grow"
            controlClassName="font-mono text-xs"
            label={t("label", { zone: outline.clock.zone })}
            placeholder={`${outline.lastDay ?? ""} 09:05`}
          />
          <SubmitButton className="mt-6">{t("go")}</SubmitButton>
        </div>
        <FormError />
      </SchemaForm>
    </Popover>
  );
}
