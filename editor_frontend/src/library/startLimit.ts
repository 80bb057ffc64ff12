import type { FlowDetail, FlowSummary } from "../api/schema";
import { showList } from "../flow/format";

export function limitInWords({ startLimit, startGroups }: Pick<FlowSummary, "startLimit" | "startGroups">): string {
  if (startLimit === "anyone") return "";
  if (startLimit === "groups" && !startGroups.length) return "Nobody may start it until its owner chooses who may.";
  return startLimit === "flows" ? "Only other flows start it." : `Only ${showList(startGroups, "or")} may start it.`;
}

/** Null if this person cannot start it now. */
export const formOf = (flow: FlowDetail) => (flow.archived || !flow.mayStart ? null : flow.form);

export function whyNotStart(flow: FlowDetail): string {
  if (flow.archived) return "It has been archived.";
  return flow.mayStart ? "It has not been published yet." : limitInWords(flow);
}
