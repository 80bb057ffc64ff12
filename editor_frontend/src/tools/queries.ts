import { queryOptions, useQuery } from "@tanstack/react-query";
import { weakMemoize } from "../flow/memoize";
import { NO_TOOLS, type Tools } from "../flow/schemas";
import { getAll } from "../api/paging";
import type { Tool } from "../api/schema";
import { type DataTable, allTablesQuery } from "../api/tables";

export const toolsQuery = queryOptions({
  queryKey: ["tools"],
  queryFn: () => getAll<Tool>("tools/"),
  staleTime: 60_000,
});

export function useTool(name: string | undefined) {
  const select = (tools: Tool[]) => tools.find((tool) => tool.name === name) ?? null;
  return useQuery({ ...toolsQuery, select, enabled: name !== undefined });
}

const NO_TABLES: DataTable[] = [];

export const worksOnRows = (name: string | undefined) => !!name?.startsWith("rows.");

const byName = weakMemoize((tools: Tool[]) =>
  weakMemoize(
    (tables: DataTable[]): Tools =>
      new Map(tools.map((tool) => [tool.name, worksOnRows(tool.name) ? { ...tool, tables } : tool])),
  ),
);

export function useToolsByName(): Tools {
  const tools = useQuery(toolsQuery).data;
  const tables = useQuery(allTablesQuery).data ?? NO_TABLES;
  return tools ? byName(tools)(tables) : NO_TOOLS;
}
