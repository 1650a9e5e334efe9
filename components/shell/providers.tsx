"use client";

import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { NuqsAdapter } from "nuqs/adapters/next/app";
import { type ReactNode, useState } from "react";
import { ToastProvider } from "@/components/ui/toast";
import { isMillraceError } from "@/lib/core/errors";

const RECONNECT_MS = 5000;

function createQueryClient(): QueryClient {
  return new QueryClient({
    defaultOptions: {
      // The server is often on the same machine or network, so the browser's "offline" means nothing.
      queries: {
        networkMode: "always",
        retry: (failures, error) => failures < 1 && !isMillraceError(error),
        // A query that got no answer is sent again, so that its notice ends with the outage.
        refetchInterval: ({ state: { error } }) => error !== null && !isMillraceError(error) && RECONNECT_MS,
      },
      mutations: { networkMode: "always" },
    },
  });
}

export function Providers({ children }: { children: ReactNode }): ReactNode {
  const [queryClient] = useState(createQueryClient);
  return (
    <QueryClientProvider client={queryClient}>
      <NuqsAdapter>
        <ToastProvider>{children}</ToastProvider>
      </NuqsAdapter>
    </QueryClientProvider>
  );
}
