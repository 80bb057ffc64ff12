import { queryOptions } from "@tanstack/react-query";
import { getAll } from "../api/paging";
import { invalidate } from "../api/queries";
import type { Schemas } from "../api/schema";
import type { Schema } from "../tools/catalog";

export type Connection = Schemas["ConnectionSummary"];
export type Kind = Omit<Schemas["ConnectionKind"], "settingsSchema" | "secretsSchema"> & {
  settingsSchema: Schema;
  secretsSchema: Schema;
};

export const connectionsQuery = queryOptions({
  queryKey: ["connections"],
  queryFn: () => getAll<Connection>("connections/?limit=1000"),
});

export const kindsQuery = queryOptions({
  queryKey: ["connection-kinds"],
  queryFn: () => getAll<Kind>("connection-kinds/"),
  staleTime: Infinity,
});

export const pathOf = (name: string) => `connections/${encodeURIComponent(name)}/`;

export const refreshConnections = () => invalidate(["connections"], ["tools"]);
