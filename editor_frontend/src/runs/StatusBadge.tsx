import { Badge, type BadgeProps } from "@mantine/core";
import type { RunSummary } from "../api/schema";
import { humanize } from "../flow/format";

const COLORS = { running: "blue", waiting: "yellow", completed: "teal", failed: "red", cancelled: "gray" };

export const STATUSES = Object.keys(COLORS);

export const isOver = (run: Pick<RunSummary, "status">) => run.status !== "running" && run.status !== "waiting";

export function StatusBadge({ status, ...rest }: Pick<RunSummary, "status"> & BadgeProps) {
  return (
    <Badge color={COLORS[status]} miw="max-content" {...rest}>
      {humanize(status)}
    </Badge>
  );
}
