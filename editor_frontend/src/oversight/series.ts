/** The dashboard's outcomes as a chart can show them: few, named and coloured. */
import type { Schemas } from "../api/schema";
import { humanize } from "../flow/format";

export interface Series {
  label: string;
  color: string;
  counts: number[];
  /** How many of these runs had a question that nobody answered in time. */
  unanswered: number;
}

// Neither green nor red: "Rejected" is an outcome too.
const COLORS = ["indigo-6", "cyan-5", "yellow-6", "grape-4", "blue-9"];

export const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);

/** The commonest outcomes come first, and those for which no colour is left are counted together. */
export function seriesOf(outcomes: Schemas["OutcomeSeries"][]): Series[] {
  const completed = outcomes.filter((series) => series.status === "completed");
  const cancelled = outcomes.filter((series) => series.status === "cancelled");
  const named = completed.length > COLORS.length ? COLORS.length - 1 : COLORS.length;
  const groups = [
    ...completed.slice(0, named).map((series, index) => ({
      label: series.outcome ? humanize(series.outcome) : "Completed",
      color: COLORS[index],
      parts: [series],
    })),
    { label: "Other outcomes", color: COLORS.at(-1), parts: completed.slice(named) },
    { label: "Sent back or corrected", color: "orange-3", parts: cancelled.filter((series) => series.outcome) },
    { label: "Cancelled", color: "gray-5", parts: cancelled.filter((series) => !series.outcome) },
    { label: "Failed", color: "red-7", parts: outcomes.filter((series) => series.status === "failed") },
  ];
  return groups.flatMap(({ label, color, parts }) => {
    const counts = parts[0]?.counts.map((_, day) => sum(parts.map((part) => part.counts[day] ?? 0)));
    const unanswered = sum(parts.map((part) => part.unanswered));
    return counts ? [{ label, color: `var(--mantine-color-${color})`, counts, unanswered }] : [];
  });
}

/** A round number, at least `most`, whose half is whole. */
export function topOfScale(most: number): number {
  const unit = 10 ** Math.max(Math.floor(Math.log10(most / 2)), 0);
  return 2 * unit * Math.max(Math.ceil(most / 2 / unit), 1);
}
