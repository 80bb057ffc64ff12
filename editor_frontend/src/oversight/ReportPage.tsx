import { Button, Group, Paper, Table, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Printer } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useParams } from "wouter";
import { api, withQuery } from "../api/client";
import type { Field } from "../api/language";
import { useMay, useMe } from "../api/people";
import type { Schemas } from "../api/schema";
import { BackLink } from "../ui/BackLink";
import { humanize, LOCALE, plural, showCost } from "../flow/format";
import { Page } from "../ui/Page";
import { Pending } from "../ui/States";
import { ShowsAll } from "../ui/useFirst";
import { Facts, KnownFiles, TimeZone, ValueView } from "../ui/ValueView";
import { FLOW_CHANGES } from "./actions";
import { MadeFor } from "./MadeFor";
import classes from "./report.module.css";
import { ReportedCall } from "./ReportedCall";
import { ReportedCard } from "./ReportedCard";
import { Timeline } from "./Timeline";
import { useWorkspaceTime } from "../ui/useWorkspaceTime";

type Report = Schemas["RunReport"];

export default function ReportPage() {
  const { id } = useParams<{ id: string }>();
  const me = useMe();
  const may = useMay();
  const query = useQuery({ queryKey: ["report", id], queryFn: () => api.get<Report>(`runs/${id}/report/`), gcTime: 0 });
  const report = query.data;
  return (
    <Page
      title={report ? `Report: ${report.run.title}` : "Report"}
      width={860}
      above={
        <div className={classes.screenOnly}>
          <BackLink to={`/runs/${id}/`}>Back to the run</BackLink>
        </div>
      }
      about={report && <MadeFor at={query.dataUpdatedAt} />}
      actions={
        report && (
          <Group gap="xs" className={classes.screenOnly}>
            {may.audit && (
              <Button
                variant="default"
                component={Link}
                href={withQuery("/audit/", { flow: report.run.flowId, action: FLOW_CHANGES })}
              >
                Changes to this flow
              </Button>
            )}
            <Button leftSection={<Printer size={16} />} onClick={() => print()}>
              Print or save as PDF
            </Button>
          </Group>
        )
      }
    >
      {report ? (
        <ShowsAll value>
          <KnownFiles value={report.files}>
            <TimeZone value={me.workspace.timezone}>
              <Contents report={report} />
            </TimeZone>
          </KnownFiles>
        </ShowsAll>
      ) : (
        <Pending query={query} />
      )}
    </Page>
  );
}

function versionsInWords(pins: Record<string, number> | null | undefined): string {
  return Object.entries(pins ?? {})
    .map(([id, version]) => `${humanize(id)}, version ${version}`)
    .join("; ");
}

function Calls({ report: { calls, callsLeftOut } }: { report: Report }) {
  return (
    <>
      <h2>What it did in other systems</h2>
      <Text size="sm" className={calls.length ? classes.lead : undefined}>
        {calls.length ? "Calls that only read are not listed." : "It made no call that changes anything."}
        {calls.some(({ status }) => status !== "done") && " A call that is not done may still have taken effect."}
        {callsLeftOut > 0 &&
          ` Only the first ${plural(calls.length, "call")} are here. The run’s page has the other ${callsLeftOut.toLocaleString(LOCALE)}.`}
      </Text>
      {calls.map((call, index) => (
        <ReportedCall key={index} call={call} />
      ))}
    </>
  );
}

function Contents({ report }: { report: Report }) {
  const { run, version, input, cards, unanswered, steps, records } = report;
  const time = useWorkspaceTime();
  const result = [humanize(run.status), run.outcome && `“${humanize(run.outcome)}”`].filter(Boolean).join(" as ");
  const publications = version.publications.map(
    ({ at, by, approvedBy }) => `${time(at)} by ${by}${approvedBy ? `, approved by ${approvedBy}` : ""}`,
  );
  const facts: [string, ReactNode][] = [
    ["Flow", `${run.flowName}, version ${run.flowVersion}`],
    ["Version saved", `${time(version.createdAt)}${version.author ? ` by ${version.author}` : ""}`],
    ["Note on the version", version.note],
    ["Version published", publications.join("; ") || "Never"],
    ["Flows that it may call", versionsInWords(run.pins.flows)],
    ["Agents", versionsInWords(run.pins.agents)],
    ["Teams", versionsInWords(run.pins.teams)],
    ["Started", `${time(run.startedAt)}${run.startedBy ? ` by ${run.startedBy}` : ""}`],
    ["Ended", run.finishedAt && time(run.finishedAt)],
    ["Result", run.finishedAt ? result : "Still under way"],
    ["Message", run.message ?? run.error?.message],
    ["Output", run.output != null && <ValueView value={run.output} />],
    ["Cost", showCost(run.spend.costMinorUnits)],
    ["Data erased", run.erasedAt && time(run.erasedAt)],
  ];
  const references: [string, string | null][] = [
    ["Run", run.id],
    ["Goes on from the run", run.retryOf],
    ["Retried as the run", run.retriedAs],
    ["Fingerprint of the version", version.hash],
    ["Fingerprint of the history", report.hash],
  ];
  return (
    <Paper className={classes.report} px="lg" pb="md">
      <h2>The run</h2>
      <Facts facts={facts.filter(([, value]) => !!value)} />
      {input && (
        <>
          <h2>{run.retryOf ? "What it went on with" : "What it was started with"}</h2>
          <Text component="div" size="sm">
            <ValueView value={input} field={{ fields: version.input as Field[] | null }} />
          </Text>
        </>
      )}
      <h2>What reviewers saw and decided</h2>
      {!cards.length && <Text size="sm">Nobody was asked anything.</Text>}
      {cards.map((one) => (
        <ReportedCard key={one.card.id} {...one} erased={!!run.erasedAt} />
      ))}
      {unanswered.length > 0 && (
        <>
          <h2>Questions that got no decision</h2>
          <Timeline lines={unanswered.map(({ at, label, reason }) => ({ at, what: `“${label}”: ${reason}` }))} />
        </>
      )}
      {!run.erasedAt && <Calls report={report} />}
      {steps.length > 0 && (
        <>
          <h2>Steps and cost</h2>
          <Table
            className={classes.steps}
            fz="sm"
            horizontalSpacing={0}
            data={{
              head: ["Step", "Done", unanswered.length ? "Failed or unanswered" : "Failed", "Skipped", "Cost"],
              body: steps.map(({ label, done, failed, skipped, costMinorUnits }) => [
                label.charAt(0).toUpperCase() + label.slice(1),
                ...[done, failed, skipped].map((times) => (times ? times.toLocaleString(LOCALE) : "–")),
                showCost(costMinorUnits),
              ]),
            }}
          />
        </>
      )}
      <h2>Audit records</h2>
      <Timeline
        lines={records.map((record) => ({
          at: record.at,
          what: `${record.actor ?? "Flowstudio"} ${record.summary} (record ${record.seq})`,
        }))}
      />
      <h2>References</h2>
      <Facts
        facts={references.flatMap(([label, value]): [string, ReactNode][] =>
          value ? [[label, <span className={classes.hash}>{value}</span>]] : [],
        )}
      />
    </Paper>
  );
}
