import { useGetAll } from "../../api/queries";
import type { Schemas } from "../../api/schema";

/** Unlike the directory, this has the groups that nobody is in yet. */
export function useGroupNames(): string[] {
  const groups = useGetAll<Schemas["GroupSummary"]>(["groups", "all"], "groups/");
  return groups.data?.map((group) => group.name) ?? [];
}
