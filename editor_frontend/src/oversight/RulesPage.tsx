import { Button, Group, Paper, Text, TextInput } from "@mantine/core";
import { Printer } from "lucide-react";
import type { ReactNode } from "react";
import { withQuery } from "../api/client";
import type { Json } from "../api/json";
import { useMe } from "../api/people";
import { useGet } from "../api/queries";
import type { Schemas } from "../api/schema";
import { humanize, plural, showDate } from "../flow/format";
import { MadeFor } from "./MadeFor";
import classes from "./report.module.css";
import { BackLink } from "../ui/BackLink";
import { useFilters } from "../ui/filters";
import { Page } from "../ui/Page";
import { Sentences } from "../ui/Sentences";
import { Pending } from "../ui/States";
import { InlineLink } from "../ui/text";
import { useWorkspaceTime } from "../ui/useWorkspaceTime";
import { Facts, ValueView } from "../ui/ValueView";
import { approvalsInWords, partName, type Rule, ruleInWords } from "../rules/wording";

type Report = Schemas["RulesReport"];

export default function RulesPage() {
  const filters = useFilters();
  const period = { since: filters.get("since"), until: filters.get("until") };
  const query = useGet<Report>(["rules", period], withQuery("rules/", period), { gcTime: 0 });
  return (
    <Page
      title="Approval rules"
      width={860}
      above={
        <div className={classes.screenOnly}>
          <BackLink to="/audit/">Back to the audit log</BackLink>
        </div>
      }
      about={query.data && <MadeFor at={query.dataUpdatedAt} />}
    >
      <Group gap="xs" align="flex-end" className={classes.screenOnly}>
        <TextInput type="date" label="Calls from" {...filters.field("since")} />
        <TextInput type="date" label="To" {...filters.field("until")} />
        <Button ml="auto" leftSection={<Printer size={16} />} disabled={!query.data} onClick={() => print()}>
          Print or save as PDF
        </Button>
      </Group>
      {query.data ? <Contents report={query.data} {...period} /> : <Pending query={query} />}
    </Page>
  );
}

function Contents({
  report: { targets, calls, hasMore },
  since,
  until,
}: {
  report: Report;
  since: string;
  until: string;
}) {
  const { timezone } = useMe().workspace;
  const period = [since && `from ${showDate(since, timezone)}`, until && `up to ${showDate(until, timezone)}`];
  return (
    <Paper className={classes.report} px="lg" pb="md">
      <h2>The rules as they stand</h2>
      {!targets.length && <Text size="sm">No connection or table has a rule. An admin can set some.</Text>}
      {targets.map((target) => (
        <section key={`${target.kind} ${target.name}`} className={classes.card}>
          <h3>
            {humanize(target.kind)}: {target.title}
          </h3>
          <Facts
            facts={[
              ...(target.rules as unknown as Rule[]).map((rule): [string, ReactNode] => [rule.name, ruleInWords(rule)]),
              [
                "Flows held to them",
                target.flows.length ? <Sentences sentences={target.flows.map(flowInWords)} /> : "None",
              ],
            ]}
          />
        </section>
      ))}
      <h2>Calls under a rule {period.filter(Boolean).join(" ")}</h2>
      <Text size="sm" className={calls.length ? classes.lead : undefined}>
        {!calls.length
          ? "There were none."
          : hasMore
            ? `These are the newest ${plural(calls.length, "call")}. There are more: choose a shorter period.`
            : `${plural(calls.length, "call")}, which is all there are. Each run’s report says what came of it.`}
      </Text>
      {calls.map((call) => (
        <RuledCall key={call.seq} call={call} />
      ))}
    </Paper>
  );
}

const flowInWords = ({ name, version, problems }: Schemas["HeldFlow"]) =>
  `${name}, version ${version}: ${problems.length ? `does not keep them. ${problems.join(" ")}` : "keeps them."}`;

function RuledCall({ call }: { call: Schemas["RuledCall"] }) {
  const time = useWorkspaceTime();
  const values = Object.assign({}, ...call.rules.map((kept) => kept.values)) as Record<string, Json>;
  const facts: [string, ReactNode][] = [
    ["When", `${time(call.at)} (record ${call.seq})`],
    ["Run", <InlineLink href={`/runs/${call.runId}/report/`}>{call.runTitle ?? call.flowName}</InlineLink>],
    ...Object.entries(values).map(([path, value]): [string, ReactNode] => [
      partName(path),
      <ValueView value={value} />,
    ]),
    ...call.rules.map((kept): [string, ReactNode] => [
      `${kept.rule} (${kept.title})`,
      `Approved by ${approvalsInWords(kept, time)}`,
    ]),
    ["Why", call.reason],
    ["Details", call.erased && "They were erased with the run’s data."],
  ];
  return (
    <section className={classes.card}>
      <h3>
        {call.flowName}
        {call.label && `: ${call.label}`}, {call.approved ? "let through" : "stopped"}
      </h3>
      <Facts facts={facts.filter(([, value]) => !!value)} />
    </section>
  );
}
