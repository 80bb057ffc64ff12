import { Badge, NativeSelect, type BadgeProps } from "@mantine/core";
import type { RunSummary } from "../api/schema";
import { humanize } from "../flow/format";
import { useFilters } from "../ui/filters";

const COLORS = { running: "blue", waiting: "yellow", completed: "teal", failed: "red", cancelled: "gray" };

export const isOver = (run: Pick<RunSummary, "status">) => run.status !== "running" && run.status !== "waiting";

export function StatusBadge({ status, ...rest }: Pick<RunSummary, "status"> & BadgeProps) {
  return (
    <Badge color={COLORS[status]} miw="max-content" {...rest}>
      {humanize(status)}
    </Badge>
  );
}

export function StatusFilter() {
  const statuses = Object.keys(COLORS).map((value) => ({ value, label: humanize(value) }));
  return (
    <NativeSelect
      aria-label="Status"
      data={[{ value: "", label: "Any status" }, ...statuses]}
      {...useFilters().field("status")}
    />
  );
}
