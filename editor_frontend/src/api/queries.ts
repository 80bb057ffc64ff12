import { QueryClient, useQuery, type QueryKey, type UseQueryOptions } from "@tanstack/react-query";
import { api, mayPass } from "./client";
import { getAll } from "./paging";

export const queryClient = new QueryClient({
  defaultOptions: {
    // "always": a server on this machine answers even when the browser thinks that it is offline.
    queries: { networkMode: "always", refetchOnReconnect: true, retry: (count, error) => count < 2 && mayPass(error) },
    mutations: { networkMode: "always" },
  },
});

/** Fetches again every query whose key begins with one of these. */
export async function invalidate(...keys: QueryKey[]): Promise<void> {
  // The library restarts only a fetch that has older data. A first one would bring what was true before a change.
  await Promise.all(keys.map((queryKey) => queryClient.cancelQueries({ queryKey, type: "active" })));
  await Promise.all(keys.map((queryKey) => queryClient.invalidateQueries({ queryKey })));
}

type Options<T> = Omit<UseQueryOptions<T>, "queryKey" | "queryFn">;

/** A query that is one GET. The key must change whenever the path does. */
export function useGet<T>(queryKey: QueryKey, path: string, options?: Options<T>) {
  return useQuery({ queryKey, queryFn: () => api.get<T>(path), ...options });
}

/** As `useGet`, for all the pages of a list. */
export function useGetAll<T>(queryKey: QueryKey, path: string, options?: Options<T[]>) {
  return useQuery({ queryKey, queryFn: () => getAll<T>(path), ...options });
}
