import { queryOptions } from "@tanstack/react-query";
import type { Field } from "./language";
import { getAll } from "./paging";
import type { Schemas } from "./schema";

export type DataTable = Omit<Schemas["TableDetail"], "columns"> & { columns: Field[] };
export type TableRow = Schemas["TableRow"];

export const allTablesQuery = queryOptions({
  queryKey: ["tables", "all"],
  queryFn: () => getAll<DataTable>("tables/"),
});

export const rowPath = (table: DataTable, row: TableRow) =>
  `tables/${table.id}/rows/${encodeURIComponent(row.address)}/`;

export const columnNamed = (table: DataTable | undefined, name: unknown) =>
  table?.columns.find((column) => column.name === name);
