import { queryOptions, useQuery } from "@tanstack/react-query";
import { weakMemoize } from "../flow/memoize";
import { NO_TOOLS, type Tools } from "../flow/schemas";
import { getAll } from "../api/paging";
import type { Tool } from "../api/schema";

export const toolsQuery = queryOptions({
  queryKey: ["tools"],
  queryFn: () => getAll<Tool>("tools/"),
  staleTime: 60_000,
});

export function useTool(name: string | undefined) {
  const select = (tools: Tool[]) => tools.find((tool) => tool.name === name) ?? null;
  return useQuery({ ...toolsQuery, select, enabled: name !== undefined });
}

const byName = weakMemoize((tools: Tool[]): Tools => new Map(tools.map((tool) => [tool.name, tool])));

export function useToolsByName(): Tools {
  const tools = useQuery(toolsQuery).data;
  return tools ? byName(tools) : NO_TOOLS;
}
