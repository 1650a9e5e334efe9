"use client";

import { useTranslations } from "next-intl";
import type { ComponentProps, ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { ErrorNotice } from "@/components/ui/notice";
import { Pagination } from "@/components/ui/pagination";
import { SkeletonRows } from "@/components/ui/skeleton";
import { Table, Th } from "@/components/ui/table";

export interface Paging {
  page: number;
  onPageChange(page: number): void;
}

interface PagedCardProps {
  label: string;
  columns: string[];
  query: { data?: { total: number; size: number }; error: unknown };
  paging: Paging;
  empty: ComponentProps<typeof EmptyState>;
  children: ReactNode;
}

const numericColumns = ["size", "took"];

export function PagedCard({
  label,
  columns,
  query: { data, error },
  paging,
  empty,
  children,
}: PagedCardProps): ReactNode {
  const t = useTranslations("sources.columns");
  if (!data) return error ? <ErrorNotice error={error} /> : <SkeletonRows />;
  return (
    <Card flush footer={data.total > 0 && <Pagination {...paging} size={data.size} total={data.total} />}>
      {data.total === 0 ? (
        <EmptyState {...empty} />
      ) : (
        <Table label={label}>
          <thead>
            <tr>
              {columns.map((column) => (
                <Th key={column} numeric={numericColumns.includes(column)}>
                  {t(column)}
                </Th>
              ))}
            </tr>
          </thead>
          <tbody>{children}</tbody>
        </Table>
      )}
    </Card>
  );
}
