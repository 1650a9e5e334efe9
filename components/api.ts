import {
  type QueryClient,
  useMutation,
  type UseMutationOptions,
  type UseMutationResult,
  useQuery,
  useQueryClient,
  type UseQueryOptions,
  type UseQueryResult,
} from "@tanstack/react-query";
import { createClient, type Input, type Output, type Route } from "@/server/api/client";
import { signInAgain } from "./shell/session";

/** A request that finds the session ended has changed nothing, so it waits for a new one and is sent again. */
export const api = createClient(async (path, init) => {
  for (;;) {
    const response = await fetch(path, init);
    if (response.status !== 401) return response;
    await signInAgain();
  }
});

export function useApi<R extends Route>(
  route: R,
  input?: Input<R>,
  options?: Omit<UseQueryOptions<Output<R>>, "queryKey" | "queryFn">,
): UseQueryResult<Output<R>> {
  return useQuery({
    queryKey: [route, input ?? {}],
    queryFn: ({ signal }) => api(route, input, { signal }),
    ...options,
  });
}

export function refetchFailed(queries: QueryClient): void {
  void queries.refetchQueries({ type: "active", predicate: ({ state }) => state.status === "error" });
}

/** A change can show anywhere, so every query is refreshed after one. */
export function useApiMutation<R extends Route>(
  route: R,
  options?: Omit<UseMutationOptions<Output<R>, Error, Input<R>>, "mutationFn">,
): UseMutationResult<Output<R>, Error, Input<R>> {
  const queries = useQueryClient();
  return useMutation({
    ...options,
    mutationFn: (input) => api(route, input).finally(() => void queries.invalidateQueries()),
  });
}
