import { Button, Group, Paper, Table, Text } from "@mantine/core";
import { Printer } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useParams } from "wouter";
import { withQuery } from "../api/client";
import type { Field } from "../api/language";
import { useMay, useMe } from "../api/people";
import { useGet } from "../api/queries";
import type { Schemas } from "../api/schema";
import { schemaShape } from "../flow/schemas";
import { approvalsInWords } from "../rules/wording";
import { useLiveRun } from "../runs/useLiveRun";
import { useTool } from "../tools/queries";
import { BackLink } from "../ui/BackLink";
import { humanize, LOCALE, plural, showCost } from "../flow/format";
import { Page } from "../ui/Page";
import { Pending } from "../ui/States";
import { Unfolded } from "../ui/useFirst";
import { Facts, KnownFiles, TimeZone, ValueView } from "../ui/ValueView";
import { FLOW_CHANGES } from "./actions";
import { MadeFor } from "./MadeFor";
import classes from "./report.module.css";
import { ReportedCard } from "./ReportedCard";
import { statusInWords } from "../runs/StatusBadge";
import { Timeline } from "./Timeline";
import { useWorkspaceTime } from "../ui/useWorkspaceTime";
import { nameOf } from "../ui/names";

type Report = Schemas["RunReport"];

export default function ReportPage() {
  const { id } = useParams<{ id: string }>();
  const me = useMe();
  const may = useMay();
  // An open report must not go on showing data that has since been erased.
  const isErased = !!useLiveRun(id, false).run?.erasedAt;
  const query = useGet<Report>(["report", id, isErased], `runs/${id}/report/`, { gcTime: 0 });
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
                href={withQuery("/audit/", { flow: report.run.flowId, action: FLOW_CHANGES, called: true })}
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
        <Unfolded value={Infinity}>
          <KnownFiles value={report.files}>
            <TimeZone value={me.workspace.timezone}>
              <Contents report={report} />
            </TimeZone>
          </KnownFiles>
        </Unfolded>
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

function resultInWords(run: Schemas["RunSummary"]): string {
  const { status, outcome, finishedAt } = run;
  if (!finishedAt) return "Still under way";
  return outcome ? `${humanize(status)} as “${humanize(outcome)}”` : statusInWords(run);
}

function beginningInWords(before: Schemas["RunSummary"] | undefined): string {
  if (!before) return "Started";
  return before.continuation === "resubmission" ? "Corrected and sent again" : "Retried";
}

function LinkedRuns({ report: { run, linkedRuns } }: { report: Report }) {
  const lines = linkedRuns.map(({ run: linked, by }, index) => ({
    at: linked.startedAt,
    what: `${beginningInWords(linkedRuns[index - 1]?.run)}${by ? ` by ${nameOf(by)}` : ""}. ${resultInWords(linked)}. ${linked.error?.message ?? ""}${linked.id === run.id ? " (This run.)" : ""}`,
  }));
  return (
    <>
      <h2>Linked runs</h2>
      <Text size="sm" className={classes.lead}>
        A retry or a correction goes on as a new run. The questions, calls, steps and records below are those of all{" "}
        {linkedRuns.length} runs.
      </Text>
      <Timeline lines={lines} />
    </>
  );
}

function Calls({ report: { calls, callsLeftOut, callsGap } }: { report: Report }) {
  return (
    <>
      <h2>What it did in other systems</h2>
      <Text size="sm" className={calls.length ? classes.lead : undefined}>
        {callsGap && `${callsGap} `}
        {calls.length || callsGap ? "Calls that only read are not listed." : "It made no call that changes anything."}
        {calls.some(({ inDoubt }) => inDoubt) && " A call whose result is unknown may have gone through."}
        {callsLeftOut > 0 &&
          ` Only ${plural(calls.length, "call")} are here. The run’s page has the other ${callsLeftOut.toLocaleString(LOCALE)}.`}
      </Text>
      {calls.map((call, index) => (
        <ReportedCall key={index} call={call} />
      ))}
    </>
  );
}

function Contents({ report }: { report: Report }) {
  const { run, linkedRuns, version, input, firstInput, cards, unanswered, steps, records } = report;
  const erased = new Set(linkedRuns.flatMap((linked) => (linked.run.erasedAt ? [linked.run.id] : [])));
  const time = useWorkspaceTime();
  const publications = version.publications.map(
    ({ at, by, approvedBy }) =>
      `${time(at)} by ${nameOf(by)}${approvedBy ? `, approved by ${nameOf(approvedBy)}` : ""}`,
  );
  const facts: [string, ReactNode][] = [
    ["Flow", `${run.flowName}, version ${run.flowVersion}`],
    ["Request number", String(run.number)],
    ["Version saved", `${time(version.createdAt)}${version.author ? ` by ${nameOf(version.author)}` : ""}`],
    ["Note on the version", version.note],
    ["Version published", publications.join("; ") || "Never"],
    ["Flows that it may call", versionsInWords(run.pins.flows)],
    ["Agents", versionsInWords(run.pins.agents)],
    ["Teams", versionsInWords(run.pins.teams)],
    ["Started", `${time(run.startedAt)}${run.startedBy ? ` by ${nameOf(run.startedBy)}` : ""}`],
    ["Ended", run.finishedAt && time(run.finishedAt)],
    ["Result", resultInWords(run)],
    ["Message", run.message ?? run.error?.message ?? run.sentBack?.comment],
    ["Output", run.output != null && <ValueView value={run.output} />],
    ["Cost", showCost(linkedRuns.reduce((total, linked) => total + Number(linked.run.spend.costMinorUnits), 0))],
    ["Data erased", run.erasedAt && time(run.erasedAt)],
  ];
  const references: [string, string | null][] = [
    ["Fingerprint of the version", version.hash],
    ...linkedRuns.flatMap((linked, index): [string, string][] => [
      [index ? `Run ${index + 1}` : "Run", linked.run.id],
      [`Fingerprint of ${index ? `run ${index + 1}` : "the history"}`, linked.hash],
    ]),
  ];
  return (
    <Paper className={classes.report} px="lg" pb="md">
      <h2>The run</h2>
      <Facts facts={facts.filter(([, value]) => !!value)} />
      {linkedRuns.length > 1 && <LinkedRuns report={report} />}
      {(firstInput ?? input) && (
        <>
          <h2>{firstInput ? "What it was started with" : "What it went on with"}</h2>
          <Text component="div" size="sm">
            <ValueView value={firstInput ?? input} field={{ fields: version.input as Field[] | null }} />
          </Text>
        </>
      )}
      <h2>What reviewers saw and decided</h2>
      {!cards.length && <Text size="sm">Nobody was asked anything.</Text>}
      {cards.map((reported) => (
        <ReportedCard key={reported.card.id} {...reported} erased={erased.has(reported.card.runId)} />
      ))}
      {unanswered.length > 0 && (
        <>
          <h2>Questions that got no decision</h2>
          <Timeline lines={unanswered.map(({ at, label, reason }) => ({ at, what: `“${label}”: ${reason}` }))} />
        </>
      )}
      {(!erased.size || report.calls.length > 0 || !!report.callsGap) && <Calls report={report} />}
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
          what: `${nameOf(record.actor ?? "Flowstudio")} ${record.summary} (record ${record.seq})`,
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

function ReportedCall({ call }: { call: Schemas["ReportedCall"] }) {
  const time = useWorkspaceTime();
  const tool = useTool(call.tool).data;
  const facts: [string, ReactNode][] = [
    ["Action", tool?.title ?? call.tool],
    ["Asked for by", call.agent && `The AI agent “${call.agent}”`],
    ["Connection", call.connection],
    ...call.rules.map((kept): [string, ReactNode] => [
      `Rule “${kept.rule}”`,
      `Approved by ${approvalsInWords(kept, time)}`,
    ]),
    ["Began", call.beganAt ? time(call.beganAt) : "In an earlier run, whose data has been erased"],
    ["Stopped", call.stopped && "Its step was stopped before the reply came."],
    [call.enteredBy ? "Entered" : "Ended", call.endedAt && time(call.endedAt)],
    ["Key of the call", call.key && <span className={classes.hash}>{call.key}</span>],
    ["Sent", call.sent != null && <ValueView value={call.sent} field={schemaShape(tool?.inputSchema)} />],
    [
      call.enteredBy ? `Result, entered by ${nameOf(call.enteredBy)}` : "Came back",
      call.result != null && <ValueView value={call.result} field={schemaShape(tool?.outputSchema)} />,
    ],
    ["What went wrong", call.error && <span className="typed-text">{call.error}</span>],
    ["Cut short", call.cut && "Some of its data is left out here. The run’s page has all of it."],
  ];
  return (
    <section className={classes.card}>
      <h3>
        {call.label}: {call.description}
      </h3>
      <Facts facts={facts.filter(([, value]) => !!value)} />
    </section>
  );
}
