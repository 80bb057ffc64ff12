import { type JsonObject, own } from "../api/json";
import { type DataTable, columnNamed } from "../api/tables";
import { nameOf } from "../ui/names";
import { cellText } from "./drafts";

/** The value in its key column. */
export function rowName(table: DataTable, values: JsonObject): string {
  const column = columnNamed(table, table.key);
  const key = own(values, table.key);
  if (column?.type === "person" && typeof key === "string") return nameOf(key);
  return (column && cellText(key, column)) || "a new row";
}

export function rightsInWords({ mayRead, mayEdit, access }: DataTable): string {
  if (!mayRead) return "You see only its columns";
  if (access.onlyFlows) return "Only flows change it";
  return mayEdit ? "You can edit it" : "You can read it";
}
