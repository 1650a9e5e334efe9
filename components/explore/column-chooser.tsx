"use client";

import { ArrowDown, ArrowUp, Columns3 } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Checkbox } from "@/components/ui/checkbox";
import { Popover } from "@/components/ui/popover";
import { useScope } from "./scope";
import { useColumns } from "./use-columns";

export function ColumnChooser(): ReactNode {
  const t = useTranslations("explore.columns");
  const trigger = (
    <Button variant="ghost" size="sm">
      <Columns3 />
      <span>{t("title")}</span>
    </Button>
  );
  return (
    <Popover trigger={trigger} label={t("title")} align="end" className="w-72 p-2">
      <ColumnList />
    </Popover>
  );
}

function ColumnList(): ReactNode {
  const t = useTranslations("explore.columns");
  const { shown, choose, move } = useColumns();
  const names = shown.map(({ name }) => name);
  const hidden = useScope().outline.columns.filter((column) => !shown.includes(column));
  return (
    <>
      <ul className="max-h-96 overflow-y-auto">
        {[...shown, ...hidden].map(({ name }, index) => (
          <li key={name} className="flex min-h-7 items-center rounded-md pl-2 hover:bg-sunken">
            <Checkbox
              label={name}
              className="grow wrap-anywhere"
              checked={index < names.length}
              disabled={index === 0 && names.length === 1}
              onCheckedChange={(on) => choose(on ? [...names, name] : names.toSpliced(index, 1))}
            />
            {index < names.length &&
              [-1, 1].map((step) => (
                <Button
                  key={step}
                  variant="ghost"
                  size="icon"
                  className="size-6 [&>svg]:size-3.5"
                  aria-label={t(step < 0 ? "earlier" : "later", { column: name })}
                  onClick={() => move(name, Math.max(index + step, 0))}
                >
                  {step < 0 ? <ArrowUp /> : <ArrowDown />}
                </Button>
              ))}
          </li>
        ))}
      </ul>
      <div className="mt-1 flex justify-between border-t pt-2">
        <Button variant="ghost" size="sm" onClick={() => choose(names.slice(0, 1))}>
          {t("onlyFirst")}
        </Button>
        <Button variant="ghost" size="sm" onClick={() => choose(null)}>
          {t("reset")}
        </Button>
      </div>
    </>
  );
}
