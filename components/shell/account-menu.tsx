"use client";

import { ChevronsUpDown } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Menu } from "@/components/ui/menu";
import { useCaller } from "./caller";
import { Preferences } from "./preferences";

export function AccountMenu(): ReactNode {
  const t = useTranslations();
  const { name, role } = useCaller();
  const trigger = (
    <button
      type="button"
      className="flex items-center gap-2.5 rounded-md p-1.5 text-left text-rail-ink outline-rail-accent hover:bg-rail-raised"
    >
      <span
        aria-hidden
        className="grid size-7 shrink-0 place-items-center rounded-full bg-rail-accent font-semibold text-rail uppercase"
      >
        {[...name][0]}
      </span>
      <span className="min-w-0 grow">
        <span className="block truncate font-medium">{name}</span>
        <span className="block text-xs text-rail-muted">{t(`common.roles.${role}`)}</span>
      </span>
      <ChevronsUpDown className="size-3.5 text-rail-muted" />
    </button>
  );
  return (
    <Menu trigger={trigger} side="top" align="start" className="w-48">
      <Preferences />
    </Menu>
  );
}
