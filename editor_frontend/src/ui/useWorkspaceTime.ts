import { useMe } from "../api/people";
import { showTime } from "../flow/format";

/** Records are compared and read elsewhere, so their times are the workspace's and not the browser's. */
export function useWorkspaceTime() {
  const timeZone = useMe().workspace.timezone;
  return (at: string | number) => showTime(new Date(at).toISOString(), timeZone);
}
