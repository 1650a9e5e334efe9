"use client";

import { keepPreviousData } from "@tanstack/react-query";
import { ScrollText } from "lucide-react";
import { useTranslations } from "next-intl";
import { parseAsInteger, parseAsString, useQueryStates } from "nuqs";
import { type ReactNode, useDeferredValue } from "react";
import { useApi } from "@/components/api";
import { StateBadge } from "@/components/monitor/state-badge";
import { EmptyState } from "@/components/ui/empty-state";
import { optionsOf } from "@/components/ui/form-fields";
import { Time } from "@/components/ui/format";
import { Input, Select } from "@/components/ui/input";
import { ListCard } from "@/components/ui/list-card";
import { Td, Tr } from "@/components/ui/table";
import { useCallerName } from "./caller-name";

const size = 50;
const parameters = {
  search: parseAsString.withDefault(""),
  action: parseAsString.withDefault(""),
  page: parseAsInteger.withDefault(1),
};

function describe(details: unknown): string {
  if (typeof details !== "object" || details === null) return String(details ?? "");
  return Object.entries(details)
    .map(([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`)
    .join(", ");
}

export function AuditLog(): ReactNode {
  const t = useTranslations("people.audit");
  const who = useCallerName();
  const [filter, setFilter] = useQueryStates(parameters);
  const log = useApi("GET /audit", { ...useDeferredValue(filter), size }, { placeholderData: keepPreviousData });
  const actionName = (action: string): string => (t.has(`actions.${action}`) ? t(`actions.${action}`) : action);
  const filters = (
    <>
      <Input
        type="search"
        aria-label={t("search")}
        placeholder={t("search")}
        className="w-52"
        value={filter.search}
        onChange={(event) => setFilter({ search: event.target.value, page: 1 })}
      />
      <Select
        aria-label={t("action")}
        value={filter.action}
        onChange={(event) => setFilter({ action: event.target.value, page: 1 })}
      >
        <option value="">{t("allActions")}</option>
        {optionsOf(log.data?.actions ?? [], actionName)}
      </Select>
    </>
  );

  return (
    <ListCard
      header={{ title: t("title"), description: t("description"), actions: filters }}
      label={t("title")}
      headings={[t("when"), t("who"), t("action"), t("subject"), t("details")]}
      query={log}
      paging={{ page: filter.page, size, onPageChange: (page) => setFilter({ page }) }}
      empty={<EmptyState icon={<ScrollText />} title={t("empty")} />}
      rows={({ entries }) =>
        entries.map((entry) => (
          <Tr key={entry.id} className="align-baseline">
            <Td className="text-muted">
              <Time value={entry.at} />
            </Td>
            <Td className="whitespace-nowrap">{who(entry.who)}</Td>
            <Td className="font-medium whitespace-nowrap">
              <span className="flex items-center gap-2">
                {actionName(entry.action)}
                {entry.outcomes.map((state) => (
                  <StateBadge key={state} work={{ state }} />
                ))}
              </span>
            </Td>
            <Td className="min-w-40 wrap-anywhere">{entry.subject}</Td>
            <Td className="max-w-lg min-w-64 font-mono text-xs wrap-anywhere text-muted">
              {entry.details !== undefined && (
                <details className="group">
                  <summary className="line-clamp-1 group-open:line-clamp-none">{describe(entry.details)}</summary>
                </details>
              )}
            </Td>
          </Tr>
        ))
      }
    />
  );
}
