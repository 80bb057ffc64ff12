import { Group, Stack, Table, Text } from "@mantine/core";
import { LOCALE, plural, showDate } from "../flow/format";
import classes from "./charts.module.css";
import { sum, topOfScale, type Series } from "./series";

const count = (number: number) => number.toLocaleString(LOCALE);

export function OutcomeChart({ days, series }: { days: string[]; series: Series[] }) {
  const byDay = days.map((day, index) => ({ day, counts: series.map((outcome) => outcome.counts[index] ?? 0) }));
  const totals = byDay.map(({ counts }) => sum(counts));
  const top = topOfScale(Math.max(...totals));
  const busiest = totals.indexOf(Math.max(...totals));
  const summary = `Runs that ended each day. The busiest was ${showDate(days[busiest] ?? "")}, with ${plural(totals[busiest] ?? 0, "run")}.`;
  return (
    <Stack gap="md">
      <Group component="ul" className="plain-list" gap="4px 18px" fz="sm">
        {series.map(({ label, color, counts, unanswered }) => (
          <li key={color}>
            <span className={classes.swatch} style={{ background: color }} />
            {label} <b>{count(sum(counts))}</b>
            {unanswered > 0 && ` (${count(unanswered)} where nobody answered a question in time)`}
          </li>
        ))}
      </Group>
      <div className={classes.plot} role="img" aria-label={summary}>
        <div className={classes.scale}>
          {[top, top / 2, 0].map((mark) => (
            <span key={mark}>{count(mark)}</span>
          ))}
        </div>
        <div className={classes.columns}>
          {byDay.map(({ day, counts }) => (
            <div
              key={day}
              className={classes.column}
              title={[showDate(day), ...series.map(({ label }, index) => `${label}: ${counts[index]}`)].join("\n")}
            >
              {series.map(({ color }, index) => {
                const runs = counts[index] ?? 0;
                return runs > 0 && <div key={color} style={{ background: color, height: `${(100 * runs) / top}%` }} />;
              })}
            </div>
          ))}
        </div>
        <div className={classes.dates}>
          <span>{showDate(days[0] ?? "")}</span>
          <span>Today</span>
        </div>
      </div>
      <details>
        <Text component="summary" size="sm" c="dimmed">
          Show as a table
        </Text>
        <div className="value-table" tabIndex={0}>
          <Table
            fz="sm"
            data={{
              head: ["Day", ...series.map(({ label }) => label)],
              body: byDay
                .filter(({ counts }) => sum(counts))
                .map(({ day, counts }) => [showDate(day), ...counts.map(count)]),
            }}
          />
        </div>
      </details>
    </Stack>
  );
}
