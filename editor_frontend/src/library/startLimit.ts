import type { FlowSummary } from "../api/schema";
import { showList } from "../flow/format";

export function limitInWords({ startLimit, startGroups }: Pick<FlowSummary, "startLimit" | "startGroups">): string {
  if (startLimit === "anyone") return "";
  if (startLimit === "groups" && !startGroups.length) return "Nobody may start it until its owner chooses who may.";
  return startLimit === "flows" ? "Only other flows start it." : `Only ${showList(startGroups, "or")} may start it.`;
}
