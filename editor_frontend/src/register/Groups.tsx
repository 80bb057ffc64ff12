import { Group, NativeSelect } from "@mantine/core";
import { withQuery } from "../api/client";
import { own } from "../api/json";
import { useGet } from "../api/queries";
import type { Schemas } from "../api/schema";
import { LOCALE } from "../flow/format";
import { Bars } from "../oversight/Bars";
import { Section } from "../ui/Page";
import { Pending } from "../ui/States";
import { Note } from "../ui/text";
import { Unfolded } from "../ui/useFirst";
import { useView, type Column } from "./register";
import classes from "./register.module.css";
import { showAmount, valueInWords } from "./wording";

const PERIODS = [
  { value: "day", label: "By day" },
  { value: "", label: "By month" },
  { value: "year", label: "By year" },
];

export function GroupBy({ columns }: { columns: Column[] }) {
  const groupable = columns.filter(({ key, type }) => key !== "$number" && type !== "file");
  const choices = groupable.map(({ key, label }) => ({ value: key, label: `Group by ${label}` }));
  const data = [{ value: "", label: "No grouping" }, ...choices];
  return <NativeSelect aria-label="Grouping" maw={260} data={data} {...useView().url.field("groupBy")} />;
}

interface Props {
  flowId: string;
  columns: Column[];
  /** The columns whose sums are shown. */
  totalled: Column[];
}

export function Groups({ flowId, columns, totalled }: Props) {
  const { url, selection } = useView();
  const by = columns.find(({ key }) => key === url.get("groupBy"));
  const path = withQuery(`flows/${flowId}/register/groups/`, {
    ...selection,
    groupBy: by?.key,
    period: url.get("period"),
  });
  const groups = useGet<Schemas["RegisterGroups"]>(["register", flowId, path], path, { enabled: !!by });
  if (!by) return null;
  // Money is what most people come for. "$number" stands for the number of requests.
  const chart = url.get("chart") || (totalled.find(({ currency }) => currency)?.key ?? "$number");
  const measure = totalled.find(({ key }) => key === chart);
  const measures = [{ key: "$number", label: "Requests" }, ...totalled];
  const lines = (groups.data?.results ?? []).map(({ value, count, totals }) => ({
    label: valueInWords(value, by),
    size: measure ? Math.abs(Number(own(totals, measure.key) ?? 0)) : count,
    figures: [
      count.toLocaleString(LOCALE),
      ...totalled.map((column) => showAmount(own(totals, column.key) ?? 0, column)),
    ],
  }));
  if (by.type !== "date") lines.sort((first, second) => second.size - first.size);
  return (
    <Section title={`By ${by.label}`} gap="xs">
      <Group gap="xs">
        {by.type === "date" && <NativeSelect aria-label="Period" size="xs" data={PERIODS} {...url.field("period")} />}
        <NativeSelect
          aria-label="What the bars show"
          size="xs"
          data={measures.map(({ key, label }) => ({ value: key, label: `Bars show ${label}` }))}
          {...url.field("chart")}
          value={measure?.key ?? "$number"}
        />
      </Group>
      {groups.data ? (
        <div className={classes.scroller} role="group" aria-label="Groups" tabIndex={0}>
          <Unfolded value={12}>
            <Bars columns={[by.label, ...measures.map(({ label }) => label)]} lines={lines} />
          </Unfolded>
        </div>
      ) : (
        <Pending query={groups} />
      )}
      {groups.data?.more && (
        <Note>
          These are only the {lines.length} {by.type === "date" ? "latest" : "with the most requests"}. Add a filter to
          see others.
        </Note>
      )}
    </Section>
  );
}
