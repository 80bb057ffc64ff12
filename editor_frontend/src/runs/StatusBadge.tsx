import { Badge, NativeSelect, type BadgeProps } from "@mantine/core";
import type { RunSummary } from "../api/schema";
import { humanize } from "../flow/format";
import { useFilters } from "../ui/filters";

const SENT_BACK = "sent-back";
const COLORS = { running: "blue", waiting: "yellow", completed: "teal", failed: "red", cancelled: "gray" };

export const isOver = (run: Pick<RunSummary, "status">) => run.status !== "running" && run.status !== "waiting";

type Standing = Pick<RunSummary, "status" | "sentBack"> & Partial<Pick<RunSummary, "continuation">>;

export function statusInWords({ status, sentBack, continuation }: Standing): string {
  if (sentBack) return "Sent back";
  return continuation === "resubmission" ? "Corrected" : humanize(status);
}

/** The parameters of `runs/` for a choice of `StatusFilter`. */
export function statusQuery(chosen: string) {
  if (chosen === SENT_BACK) return { status: "cancelled", sentBack: "true" };
  return { status: chosen, sentBack: chosen === "cancelled" ? "false" : "" };
}

export function StatusBadge({ run, ...rest }: { run: Standing } & BadgeProps) {
  return (
    <Badge color={run.sentBack ? "orange" : COLORS[run.status]} miw="max-content" {...rest}>
      {statusInWords(run)}
    </Badge>
  );
}

export function StatusFilter() {
  const statuses = [...Object.keys(COLORS), SENT_BACK].map((value) => ({ value, label: humanize(value) }));
  return (
    <NativeSelect
      aria-label="Status"
      data={[{ value: "", label: "Any status" }, ...statuses]}
      {...useFilters().field("status")}
    />
  );
}
