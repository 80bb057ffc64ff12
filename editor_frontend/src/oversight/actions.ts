/** What the audit log's filter `action` can be. */
import { getAll } from "../api/paging";
import type { Schemas } from "../api/schema";

export const FLOW_CHANGES = "flow.*";

export const actionsQuery = {
  queryKey: ["audit-actions"],
  queryFn: async () => [
    { action: FLOW_CHANGES, label: "Any change to a flow" },
    ...(await getAll<Schemas["AuditAction"]>("audit/actions/")),
  ],
  staleTime: Infinity,
};
