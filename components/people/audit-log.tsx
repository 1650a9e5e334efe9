"use client";

import { keepPreviousData } from "@tanstack/react-query";
import { ScrollText } from "lucide-react";
import { useTranslations } from "next-intl";
import { parseAsInteger, parseAsString, useQueryStates } from "nuqs";
import { useDeferredValue, type ReactNode } from "react";
import { useApi } from "@/components/api";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Time } from "@/components/ui/format";
import { Input, Select } from "@/components/ui/input";
import { Loaded } from "@/components/ui/loaded";
import { Pagination } from "@/components/ui/pagination";
import { Table, Td, Th, Tr } from "@/components/ui/table";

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
        {log.data?.actions.map((action) => (
          <option key={action} value={action}>
            {actionName(action)}
          </option>
        ))}
      </Select>
    </>
  );
  const pagination = log.data && (
    <Pagination page={filter.page} size={size} total={log.data.total} onPageChange={(page) => setFilter({ page })} />
  );
  return (
    <Card flush title={t("title")} description={t("description")} actions={filters} footer={pagination}>
      <Loaded query={log}>
        {({ entries }) =>
          entries.length === 0 ? (
            <EmptyState icon={<ScrollText />} title={t("empty")} />
          ) : (
            <Table label={t("title")}>
              <thead>
                <tr>
                  <Th>{t("when")}</Th>
                  <Th>{t("who")}</Th>
                  <Th>{t("action")}</Th>
                  <Th>{t("subject")}</Th>
                  <Th>{t("details")}</Th>
                </tr>
              </thead>
              <tbody>
                {entries.map((entry) => (
                  <Tr key={entry.id} className="align-baseline">
                    <Td className="text-muted">
                      <Time value={entry.at} />
                    </Td>
                    <Td className="whitespace-nowrap">{entry.who}</Td>
                    <Td className="font-medium whitespace-nowrap">{actionName(entry.action)}</Td>
                    <Td className="min-w-40 wrap-anywhere">{entry.subject}</Td>
                    <Td className="max-w-lg min-w-64 font-mono text-xs wrap-anywhere text-muted">
                      {entry.details !== undefined && (
                        <details className="group">
                          <summary className="line-clamp-1 group-open:line-clamp-none">
                            {describe(entry.details)}
                          </summary>
                        </details>
                      )}
                    </Td>
                  </Tr>
                ))}
              </tbody>
            </Table>
          )
        }
      </Loaded>
    </Card>
  );
}
