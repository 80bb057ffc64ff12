import { useParams } from "wouter";
import { useGet } from "../api/queries";
import type { DataTable } from "../api/tables";

const WHILE_IMPORTING_MS = 2000;

/** The one that the page's address names. */
export function useTable() {
  const { id } = useParams<{ id: string }>();
  return useGet<DataTable>(["table", id, "definition"], `tables/${id}/`, {
    refetchInterval: ({ state }) => !!state.data?.importing && WHILE_IMPORTING_MS,
  });
}
