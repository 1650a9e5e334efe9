"use client";

import type { UseQueryResult } from "@tanstack/react-query";
import { SearchX } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Card } from "./card";
import { EmptyState } from "./empty-state";
import { type Heading, ListTable } from "./list-table";
import { Loaded } from "./loaded";
import { Pagination, type Paging } from "./pagination";

interface ListCardProps<Data> {
  label: string;
  headings: Heading[];
  query: UseQueryResult<Data>;
  /** For a list that comes a page at a time, with its `total`. */
  paging?: Paging;
  /** Shown when the whole list has no rows. */
  empty?: ReactNode;
  header?: { title: string; description: string; actions: ReactNode };
  rows(data: Data): ReactNode[];
}

/** A list from the API, with its states while it loads, fails or is empty. */
export function ListCard<Data extends object & { total?: number }>({
  query,
  paging,
  empty,
  header,
  rows,
  ...table
}: ListCardProps<Data>): ReactNode {
  const t = useTranslations("common.pagination");
  const total = query.data?.total ?? 0;
  return (
    <Card flush {...header} footer={paging && total > 0 && <Pagination {...paging} total={total} />}>
      <Loaded query={query}>
        {(data) => {
          const shown = rows(data);
          if (shown.length > 0) return <ListTable {...table}>{shown}</ListTable>;
          return total > 0 ? <EmptyState icon={<SearchX />} title={t("pastEnd")} /> : empty;
        }}
      </Loaded>
    </Card>
  );
}
