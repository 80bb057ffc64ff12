import { Button } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Link, useParams } from "wouter";
import { useMe } from "../api/people";
import type { RequestView } from "../api/schema";
import { showList } from "../flow/format";
import { isWaiting } from "../inbox/cards";
import { Reads } from "../inbox/CardParts";
import { PastCard } from "../inbox/Receipt";
import { callsQuery } from "../runs/calls";
import { ErasedNotice } from "../runs/ErasedNotice";
import { RestoredNotice } from "../runs/RestoredNotice";
import { StatusBadge } from "../runs/StatusBadge";
import { Withdraw } from "../runs/Withdraw";
import { runTitle } from "../runs/wording";
import { BackLink } from "../ui/BackLink";
import { isolated } from "../ui/direction";
import { nameOf } from "../ui/names";
import { Page, Section } from "../ui/Page";
import { Failure, Pending } from "../ui/States";
import { Caution, InlineLink, Note, PageLink } from "../ui/text";
import { Time } from "../ui/Time";
import { KnownFiles, TimeZone, ValueView } from "../ui/ValueView";
import { RequestTimeline } from "./RequestTimeline";
import { Standing } from "./Standing";
import { Comments, Composer } from "../inbox/Thread";
import { useRequest } from "./useRequest";

const WIDTH = 760;

export default function RequestPage() {
  const { id } = useParams<{ id: string }>();
  const query = useRequest(id);
  if (query.data) return <Request request={query.data} refresh={query.refetch} />;
  return (
    <Page title="Request" above={<BackLink to="/requests/">My requests</BackLink>} width={WIDTH}>
      <Pending query={query} />
    </Page>
  );
}

function Request({ request, refresh }: { request: RequestView; refresh: () => unknown }) {
  const { id, values, isOwn } = request;
  const { timezone } = useMe().workspace;
  const calls = useQuery({ ...callsQuery(id, request.status === "running" ? 0 : request.seq), enabled: !!values });
  const unanswered = calls.data?.unanswered ?? [];
  // A copy of a request whose payment is in doubt could pay twice.
  const isSure = calls.data && !calls.data.gap && !calls.data.results.some((call) => call.inDoubt);
  const actions = isOwn && (
    <>
      {request.canCorrect && (
        <Button component={Link} href={`/requests/${id}/correct/`} variant={request.sentBack ? "filled" : "default"}>
          Correct
        </Button>
      )}
      <Withdraw run={request} />
      {values?.input && isSure && (
        <Button component={Link} href={`/requests/${id}/copy/`} variant="default">
          Copy to a new request
        </Button>
      )}
    </>
  );
  return (
    <Page
      title={runTitle(request)}
      width={WIDTH}
      above={values ? <BackLink to="/requests/">My requests</BackLink> : <BackLink to="/inbox/">Inbox</BackLink>}
      badge={
        <div role="status" aria-label="Run status">
          <StatusBadge run={request} size="lg" />
        </div>
      }
      about={
        <>
          {isolated(request.flowName)} #{request.number} · Sent{" "}
          {request.requester && `by ${nameOf(request.requester)} `}
          <Time at={request.startedAt} />
          {request.isInside && (
            <>
              {" · "}
              <InlineLink href={`/runs/${id}/`}>See the run</InlineLink>
            </>
          )}
          {" · "}Times are {timezone}
        </>
      }
      actions={actions}
    >
      <TimeZone value={timezone}>
        {request.restored && <RestoredNotice />}
        <Standing request={request} calls={calls.data} />
        {unanswered.length > 0 && (
          <Caution>Nobody answered {showList(unanswered.map((label) => `“${label}”`))} in time.</Caution>
        )}
        <Failure error={calls.error} />
        {request.erasedAt && <ErasedNotice at={request.erasedAt} />}
        {!request.erasedAt && (
          <Section title="Conversation" gap="sm">
            <Comments runId={id} count={request.commentCount} />
            <Composer runId={id} requester={request.requester} label="Write a message" onSent={refresh} />
          </Section>
        )}
        {values?.input && (
          <Section title={isOwn ? "What you sent" : "What was sent"}>
            <KnownFiles value={values.files}>
              <ValueView value={values.input} field={values} />
            </KnownFiles>
          </Section>
        )}
        {!values && <OwnCards cards={request.cards} />}
        <RequestTimeline request={request} />
      </TimeZone>
    </Page>
  );
}

function OwnCards({ cards }: { cards: RequestView["cards"] }) {
  return (
    <Section title="What your cards showed" gap="sm">
      {!cards.length && <Note>None of its cards is yours any more.</Note>}
      {cards.map((card) =>
        isWaiting(card) ? (
          <div key={card.id}>
            <Reads card={card} />
            <PageLink href={`/inbox/${card.id}/`}>{isolated(card.question)}</PageLink>
          </div>
        ) : (
          <PastCard key={card.id} card={card} />
        ),
      )}
    </Section>
  );
}
