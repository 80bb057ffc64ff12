import type { FlowSummary } from "../api/schema";
import { showList } from "../flow/format";

export function limitInWords({ startLimit, startGroups }: Pick<FlowSummary, "startLimit" | "startGroups">): string {
  if (startLimit === "anyone") return "";
  return startLimit === "flows" ? "Only other flows start it." : `Only ${showList(startGroups, "or")} may start it.`;
}
