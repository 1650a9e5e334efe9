"use client";

import {
  Calendar,
  ChevronDown,
  ChevronRight,
  Clock,
  Hash,
  PanelLeftClose,
  PanelLeftOpen,
  ToggleLeft,
  Type,
} from "lucide-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { columnHeading } from "@/components/column-heading";
import { useHasRole } from "@/components/shell/caller";
import { Button } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { Input } from "@/components/ui/input";
import { FacetValues } from "./facet-values";
import { IndexSwitch } from "./index-switch";
import { useScope } from "./scope";
import { useUrlState } from "./url-state";

const FEW_COLUMNS = 12;

const icons = {
  text: Type,
  integer: Hash,
  decimal: Hash,
  float: Hash,
  boolean: ToggleLeft,
  date: Calendar,
  timestamp: Clock,
};

export function Facets({ indexed }: { indexed: string[] | null }): ReactNode {
  const t = useTranslations("explore.facets");
  const { columns, time } = useScope().outline;
  const [{ facets, wide }, setUrl] = useUrlState();
  const mayIndex = useHasRole("admin") && indexed !== null;
  const [search, setSearch] = useState("");
  const [unfolded, setUnfolded] = useState(false);
  const listed = columns.filter(
    (column) => column.name !== time && columnHeading(column).toLowerCase().includes(search.toLowerCase()),
  );
  const toggle = (name: string): void => {
    const next = facets.includes(name) ? facets.filter((each) => each !== name) : [...facets, name];
    void setUrl({ facets: next }, { history: "replace" });
  };
  return (
    <section
      aria-label={t("title")}
      className={cn(
        "flex shrink-0 flex-col overflow-hidden rounded-lg border bg-surface shadow-card",
        !wide && "lg:w-52",
      )}
    >
      <div className="flex h-11 shrink-0 items-center justify-between px-1 max-lg:hidden">
        <h2 className={wide ? "sr-only" : "pl-2 font-semibold"}>{t("title")}</h2>
        <Button
          variant="ghost"
          size="icon"
          aria-label={t(wide ? "show" : "hide")}
          title={t(wide ? "show" : "hide")}
          onClick={() => setUrl({ wide: !wide }, { history: "replace" })}
        >
          {wide ? <PanelLeftOpen /> : <PanelLeftClose />}
        </Button>
      </div>
      <Button
        variant="ghost"
        aria-expanded={unfolded}
        className="h-9 justify-between text-ink -outline-offset-2 lg:hidden"
        onClick={() => setUnfolded(!unfolded)}
      >
        {t("title")}
        <ChevronDown className={cn(unfolded && "rotate-180")} />
      </Button>
      <div
        className={cn(
          "relative overflow-y-auto px-1.5 pb-1.5 max-lg:max-h-96",
          !unfolded && "max-lg:hidden",
          wide && "lg:hidden",
        )}
      >
        {columns.length > FEW_COLUMNS && (
          <Input
            type="search"
            aria-label={t("find")}
            placeholder={t("find")}
            className="mb-1 h-7 text-xs"
            value={search}
            onChange={(event) => setSearch(event.target.value)}
          />
        )}
        {listed.map((column) => {
          const [isOpen, Icon] = [facets.includes(column.name) && (!wide || unfolded), icons[column.type]];
          return (
            <div key={column.name}>
              <button
                type="button"
                aria-expanded={isOpen}
                className="flex h-7 w-full items-center gap-2 rounded-md px-1.5 -outline-offset-2 hover:bg-sunken aria-expanded:font-medium"
                onClick={() => toggle(column.name)}
              >
                <Icon className="size-3.5 text-muted" />
                <span className="grow truncate text-left">{columnHeading(column)}</span>
                <ChevronRight className={cn("size-3.5 text-muted", isOpen && "rotate-90")} />
              </button>
              {isOpen && <FacetValues column={column} />}
              {isOpen && mayIndex && <IndexSwitch column={column.name} isIndexed={indexed.includes(column.name)} />}
            </div>
          );
        })}
      </div>
    </section>
  );
}
