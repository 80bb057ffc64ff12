import { useMe } from "../api/people";
import { useWorkspaceTime } from "../ui/useWorkspaceTime";
import { nameOf } from "../ui/names";

/** The header of a printed page: the workspace, who printed it and when. */
export function MadeFor({ at }: { at: number }) {
  const { name, workspace } = useMe();
  const time = useWorkspaceTime();
  return `Workspace: ${workspace.name}. Made for ${nameOf(name)} on ${time(at)}. All times are ${workspace.timezone}.`;
}
