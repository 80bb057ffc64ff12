import { keepPreviousData, useInfiniteQuery, type QueryKey } from "@tanstack/react-query";
import { api, API_ROOT } from "./client";

export interface Page<T> {
  results: T[];
  next: string | null;
}

// Only the path of `next` is used: behind a proxy the server may not know its public address.
export const nextPath = ({ next }: Page<unknown>) =>
  next ? next.slice(next.indexOf(API_ROOT) + API_ROOT.length) : null;

export async function getAll<T>(first: string, signal?: AbortSignal): Promise<T[]> {
  const all: T[] = [];
  for (let path: string | null = first; path;) {
    const page: Page<T> = await api.get(path, { signal });
    all.push(...page.results);
    path = nextPath(page);
  }
  return all;
}

/** A list that grows a page at a time. */
export function usePaged<T>(key: QueryKey, path: string, refetchInterval?: number) {
  return useInfiniteQuery({
    queryKey: [...key, path],
    queryFn: ({ pageParam, signal }) => api.get<Page<T>>(pageParam, { signal }),
    initialPageParam: path,
    getNextPageParam: nextPath,
    select: (data) => data.pages.flatMap((page) => page.results),
    placeholderData: keepPreviousData,
    refetchInterval,
  });
}

export type Paged<T> = ReturnType<typeof usePaged<T>>;
