/** A register's data, and what its page keeps in the URL. */
import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { api, withQuery } from "../api/client";
import { isObject, own, parseJson, stringifyJson, type Json } from "../api/json";
import { nextPath } from "../api/paging";
import type { Schemas } from "../api/schema";
import { useFilters } from "../ui/filters";

export type Column = Schemas["RegisterColumn"];
export type Row = Schemas["RegisterRow"];
export type RegisterPage = Schemas["RegisterPage"];
export type Operator =
  "equals" | "not-equals" | "contains" | "greater-than" | "at-least" | "less-than" | "at-most" | "exists" | "absent";
export interface Filter {
  column: string;
  operator: Operator;
  value?: Json;
}

const SELECTING = ["q", "status", "filter"];
const VIEW_KEYS = [...SELECTING, "sort", "hide", "groupBy", "period", "chart"];

export const STATUSES = {
  running: "Running",
  waiting: "Waiting",
  completed: "Completed",
  failed: "Failed",
  "sent-back": "Sent back",
  cancelled: "Cancelled",
};

function listIn(text: string): Json[] {
  try {
    const list = parseJson(text || "[]");
    return Array.isArray(list) ? list : [];
  } catch {
    return []; // the server says what is wrong with it
  }
}

export function useView() {
  const url = useFilters();
  const pick = (keys: string[]) => Object.fromEntries(keys.filter(url.get).map((key) => [key, url.get(key)]));
  const setList = (key: string, list: unknown[]) => url.set(key, list.length ? stringifyJson(list) : null);
  return {
    url,
    /** What decides which requests match. */
    selection: pick(SELECTING),
    whole: pick(VIEW_KEYS),
    filters: listIn(url.get("filter")).filter(isObject) as unknown as Filter[],
    setFilters: (filters: Filter[]) => setList("filter", filters),
    hidden: listIn(url.get("hide")).filter((key) => typeof key === "string"),
    setHidden: (keys: string[]) => setList("hide", keys),
  };
}

export function useRegister(flowId: string) {
  const { url, selection } = useView();
  const path = withQuery(`flows/${flowId}/register/`, { ...selection, sort: url.get("sort"), limit: 50 });
  return useInfiniteQuery({
    queryKey: ["register", flowId, path],
    queryFn: ({ pageParam, signal }) => api.get<RegisterPage>(pageParam, { signal }),
    initialPageParam: path,
    getNextPageParam: nextPath,
    placeholderData: keepPreviousData,
  });
}

export const hasTotal = (column: Column) => column.type === "number" && !column.builtIn;

export const valueIn = (row: Row, column: Column) =>
  column.place.reduce<Json | undefined>((held, key) => (isObject(held) ? own(held, key) : undefined), row.values);
