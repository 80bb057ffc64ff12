import { queryOptions, useQuery } from "@tanstack/react-query";
import { getAll } from "./paging";
import type { Tool } from "./schema";

export const toolsQuery = queryOptions({
  queryKey: ["tools"],
  queryFn: () => getAll<Tool>("tools/"),
  staleTime: 60_000,
});

export function useTool(name: string | undefined) {
  const select = (tools: Tool[]) => tools.find((tool) => tool.name === name) ?? null;
  return useQuery({ ...toolsQuery, select, enabled: name !== undefined });
}

const titlesOf = (tools: Tool[]) => new Map(tools.map(({ name, title }) => [name, title]));

/** By the tools' names. Undefined until they have loaded. */
export const useToolTitles = () => useQuery({ ...toolsQuery, select: titlesOf }).data;
