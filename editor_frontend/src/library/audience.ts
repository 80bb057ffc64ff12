import type { FlowSummary } from "../api/schema";
import { showList } from "../flow/format";
import { nameOf } from "../ui/names";

type Access = Pick<FlowSummary, "owner" | "viewerGroups" | "editorGroups">;

/** Who can see a flow's requests. */
export function audienceInWords({ owner, viewerGroups, editorGroups }: Access): string {
  const authors = editorGroups.length
    ? [`its owner ${nameOf(owner)}`, `authors in ${showList(editorGroups, "or")}`]
    : ["every author"];
  const viewers = viewerGroups.length ? [`everyone in ${showList(viewerGroups, "or")}`] : [];
  const all = showList([...viewers, ...authors, "admins", "auditors"]);
  return `All of this flow’s requests can be seen by ${all}. Anyone else sees only those that they sent or were asked about.`;
}
