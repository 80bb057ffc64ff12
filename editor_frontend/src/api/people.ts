import { queryOptions, useQuery, useSuspenseQuery } from "@tanstack/react-query";
import { api } from "./client";
import type { Directory, Me, Role } from "./schema";

export const meQuery = queryOptions({ queryKey: ["me"], queryFn: () => api.get<Me>("me/"), staleTime: 60_000 });

export function useMe(): Me {
  return useSuspenseQuery(meQuery).data;
}

/** Which controls to offer. The server decides what is allowed. */
export function useMay() {
  const { roles } = useMe();
  const has = (...wanted: Role[]) => roles.some((role) => role === "admin" || wanted.includes(role));
  return {
    author: has("author"),
    inspect: has("author", "auditor"),
    review: has("reviewer"),
    audit: has("auditor"),
    admin: has(),
  };
}

export type May = ReturnType<typeof useMay>;

export const directoryQuery = queryOptions({
  queryKey: ["directory"],
  queryFn: () => api.get<Directory>("directory/"),
  staleTime: 30_000,
});

export const useDirectory = () => useQuery(directoryQuery);
