import { Anchor } from "@mantine/core";
import { lazy, Suspense } from "react";
import { Link, useParams } from "wouter";
import { useMay } from "../api/people";
import { BackLink } from "../ui/BackLink";
import { Page } from "../ui/Page";
import { Failure, Loading } from "../ui/States";
import { Time } from "../ui/Time";
import { RunActions } from "./RunActions";
import { Standing } from "./Standing";
import { StatusBadge } from "./StatusBadge";
import { useLiveRun } from "./useLiveRun";
import { runTitle } from "./wording";

// Someone who only started the run sees no canvas, so need not load it.
const Inspector = lazy(() => import("./Inspector"));

export default function RunPage() {
  const { id } = useParams<{ id: string }>();
  const may = useMay();
  const { run, events, error } = useLiveRun(id, may.inspect);
  const frame = { above: <BackLink to="/runs/">All runs</BackLink>, width: may.inspect ? 1400 : 760 };
  if (!run) {
    return (
      <Page title="Run" {...frame}>
        {error ? <Failure error={error} /> : <Loading />}
      </Page>
    );
  }
  return (
    <Page
      {...frame}
      title={runTitle(run)}
      badge={
        <div role="status" aria-label="Run status">
          <StatusBadge status={run.status} size="lg" />
        </div>
      }
      about={
        <>
          <Anchor component={Link} href={`/flows/${run.flowId}/`} inherit>
            {run.flowName}
          </Anchor>
          {" · "}
          <span>Version {run.flowVersion}</span> · Started {run.startedBy && `by ${run.startedBy} `}
          <Time at={run.startedAt} />
          {may.audit && (
            <>
              {" · "}
              <Anchor component={Link} href={`/audit/?run=${run.id}`} inherit>
                Audit records
              </Anchor>
            </>
          )}
          {run.retryOf && (
            <>
              {" · "}
              <Anchor component={Link} href={`/runs/${run.retryOf}/`} inherit>
                Goes on from a failed run
              </Anchor>
            </>
          )}
        </>
      }
      actions={may.author && <RunActions run={run} />}
    >
      <Standing run={run} />
      {may.inspect && (
        <Suspense fallback={<Loading />}>
          <Inspector run={run} events={events} />
        </Suspense>
      )}
    </Page>
  );
}
