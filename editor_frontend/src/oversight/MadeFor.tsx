import { useMe } from "../api/people";
import { useWorkspaceTime } from "../ui/useWorkspaceTime";

/** What a sheet of paper must say of itself. */
export function MadeFor({ at }: { at: number }) {
  const { name, workspace } = useMe();
  const time = useWorkspaceTime();
  return `Workspace: ${workspace.name}. Made for ${name} on ${time(at)}. All times are ${workspace.timezone}.`;
}
