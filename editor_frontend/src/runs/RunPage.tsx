import { useQuery } from "@tanstack/react-query";
import { lazy, Suspense, type ReactNode } from "react";
import { useParams } from "wouter";
import { ApiError } from "../api/client";
import { useMay, useMe } from "../api/people";
import { Caution, InlineLink } from "../ui/text";
import { Correct, Withdraw } from "./Withdraw";
import { showList } from "../flow/format";
import { BackLink } from "../ui/BackLink";
import { Page } from "../ui/Page";
import { Failure, Loading } from "../ui/States";
import { Time } from "../ui/Time";
import { TimeZone } from "../ui/ValueView";
import { nameOf } from "../ui/names";
import { CallOutcomes } from "./CallOutcomes";
import { callsQuery, seqOfCallNews, type Call } from "./calls";
import { ErasedNotice } from "./ErasedNotice";
import { Holds } from "./Holds";
import { RestoredNotice } from "./RestoredNotice";
import { RunActions } from "./RunActions";
import { StatusBanner } from "./StatusBanner";
import { StatusBadge } from "./StatusBadge";
import { useLiveRun } from "./useLiveRun";
import { runTitle } from "./wording";

// Someone who only started the run sees no canvas, so need not load it.
const Inspector = lazy(() => import("./Inspector"));

const NO_CALLS: Call[] = [];

/** `fromOutside` is shown where the flow's groups keep this author out of the run. */
export default function RunPage({ fromOutside }: { fromOutside: ReactNode }) {
  const { id } = useParams<{ id: string }>();
  const may = useMay();
  const me = useMe();
  const { run, events, error } = useLiveRun(id, true);
  const callLog = useQuery({ ...callsQuery(id, run ? seqOfCallNews(run, events) : 0), enabled: !!run });
  const calls = callLog.data?.results ?? NO_CALLS;
  const frame = { above: <BackLink to="/runs/">All runs</BackLink>, width: 1400 };
  if (run ? !run.state : error instanceof ApiError && error.status === 404) return fromOutside;
  if (!run) {
    return (
      <Page title="Run" {...frame}>
        {error ? <Failure error={error} /> : <Loading />}
      </Page>
    );
  }
  // The canvas has its own note, but only of this run's questions.
  const unanswered = (run.retryOf ? callLog.data?.unanswered : undefined) ?? [];
  return (
    <Page
      {...frame}
      title={runTitle(run)}
      badge={
        <div role="status" aria-label="Run status">
          <StatusBadge run={run} size="lg" />
        </div>
      }
      about={
        <>
          <InlineLink href={`/flows/${run.flowId}/`}>{run.flowName}</InlineLink>
          {" · "}
          <span>Version {run.flowVersion}</span> · Started {run.startedBy && `by ${nameOf(run.startedBy)} `}
          <Time at={run.startedAt} />
          <AndLink href={`/requests/${run.id}/`}>{`Request #${run.number} and its conversation`}</AndLink>
          <AndLink href={`/runs/${run.id}/report/`}>Report</AndLink>
          {may.audit && <AndLink href={`/audit/?run=${run.id}`}>Audit records</AndLink>}
          {run.retryOf && <AndLink href={`/runs/${run.retryOf}/`}>Goes on from a failed run</AndLink>}
          {" · "}Times are {me.workspace.timezone}
        </>
      }
      actions={
        <>
          {run.startedBy === me.name && <Correct run={run} />}
          {may.author ? <RunActions run={run} /> : run.startedBy === me.name && <Withdraw run={run} />}
        </>
      }
    >
      <TimeZone value={me.workspace.timezone}>
        {run.restored && <RestoredNotice />}
        <StatusBanner run={run} calls={calls} />
        {may.inspect && <Holds run={run} />}
        {!run.restored && <CallOutcomes calls={NO_CALLS} gap={callLog.data?.gap} />}
        {unanswered.length > 0 && (
          <Caution>Nobody answered {showList(unanswered.map((label) => `“${label}”`))} in time.</Caution>
        )}
        <Failure error={callLog.error} />
        {run.erasedAt && <ErasedNotice at={run.erasedAt} />}
        {!run.erasedAt && (
          <Suspense fallback={<Loading />}>
            <Inspector run={run} events={events} calls={calls} />
          </Suspense>
        )}
      </TimeZone>
    </Page>
  );
}

function AndLink(link: { href: string; children: string }) {
  return (
    <>
      {" · "}
      <InlineLink {...link} />
    </>
  );
}
