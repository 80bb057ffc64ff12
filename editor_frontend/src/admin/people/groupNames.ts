import { useQuery } from "@tanstack/react-query";
import { getAll } from "../../api/paging";
import type { Schemas } from "../../api/schema";

/** Unlike the directory, this has the groups that nobody is in yet. */
export function useGroupNames(): string[] {
  const groups = useQuery({ queryKey: ["groups", "all"], queryFn: () => getAll<Schemas["GroupSummary"]>("groups/") });
  return groups.data?.map((group) => group.name) ?? [];
}
