"use client";

import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { ErrorNotice } from "./notice";
import { SkeletonRows } from "./skeleton";

interface LoadedProps<Data> {
  query: UseQueryResult<Data>;
  children(data: Data): ReactNode;
}

/** A query inside a flush `Card`: a skeleton, then its data. An error shows above whatever was loaded before. */
export function Loaded<Data>({ query, children }: LoadedProps<Data>): ReactNode {
  return (
    <>
      <ErrorNotice error={query.error} onRetry={query.refetch} className="m-4" />
      {query.isPending && <SkeletonRows />}
      {query.data !== undefined && children(query.data)}
    </>
  );
}
