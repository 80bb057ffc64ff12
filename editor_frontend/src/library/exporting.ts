import { API_ROOT } from "../api/client";
import type { FlowSummary } from "../api/schema";

export const hasDraft = (flow: FlowSummary) =>
  flow.publishedVersion !== null && flow.publishedVersion !== flow.newestVersion;

export function download(flow: FlowSummary, version: number): void {
  const link = document.createElement("a");
  link.href = `${API_ROOT}flows/${flow.id}/export/?version=${version}`;
  link.download = "";
  link.click();
}
