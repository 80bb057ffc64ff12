import { Box, Button, Group, Loader, Paper, Stack, Text, ThemeIcon } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Ban, CircleAlert, Flag, Hourglass, RotateCcw, Undo2 } from "lucide-react";
import { use, useState, type ReactNode } from "react";
import { Link } from "wouter";
import { useMay } from "../api/people";
import type { Run, Wait } from "../api/schema";
import { isWaiting } from "../inbox/cards";
import { useInbox } from "../inbox/useInbox";
import { humanize, showTime } from "../flow/format";
import { InlineLink, Note, PageLink, TypedText } from "../ui/text";
import { nameOf } from "../ui/names";
import { useFirst } from "../ui/useFirst";
import { TimeZone, ValueView } from "../ui/ValueView";
import { CallOutcomes } from "./CallOutcomes";
import { callsToMention, type Call } from "./calls";
import { stepLabel } from "./outline";
import { RetryDialog } from "./RetryDialog";
import { flowVersionQuery } from "./useDefinitions";
import { adviceFor, whomOf } from "./wording";

/** The answer to "where is it?", for anyone who may see the run. */
export function StatusBanner({ run, calls }: { run: Run; calls: Call[] }) {
  return (
    <Paper component="section" aria-label="Where it stands" withBorder p="md">
      <Stack gap="sm">
        {run.status === "failed" ? <Failed run={run} /> : <Status run={run} noun="run" />}
        {run.continuation === "resubmission" && (
          <PageLink href={`/runs/${run.continuedAs}/`}>It was corrected and sent again. See how that went.</PageLink>
        )}
        <CallOutcomes calls={callsToMention(run, calls)} />
      </Stack>
    </Paper>
  );
}

type Standing = Pick<Run, "id" | "status" | "outcome" | "message" | "output" | "sentBack" | "waitingFor">;

export function SentBackBanner({ sentBack }: { sentBack: NonNullable<Run["sentBack"]> }) {
  return (
    <Banner color="orange" icon={<Undo2 size={18} />} title={`${nameOf(sentBack.by)} sent it back to be corrected`}>
      <TypedText>{sentBack.comment}</TypedText>
    </Banner>
  );
}

/** Of a run that has not failed. */
export function Status({ run, noun }: { run: Standing; noun: "run" | "request" }) {
  if (run.sentBack) return <SentBackBanner sentBack={run.sentBack} />;
  switch (run.status) {
    case "cancelled":
      return (
        <Banner color="gray" icon={<Ban size={18} />} title={`This ${noun} was stopped`}>
          <Text size="sm">No further step will start. What was already done has not been undone.</Text>
        </Banner>
      );
    case "completed":
      return (
        // Not a green tick: "Rejected" is an outcome too.
        <Banner color="indigo" icon={<Flag size={18} />} title={run.outcome ? humanize(run.outcome) : "All done"}>
          {run.message && <TypedText>{run.message}</TypedText>}
          {run.output != null && (
            <Box fz="sm" maw={640}>
              <ValueView value={run.output} />
            </Box>
          )}
        </Banner>
      );
    default:
      if (run.waitingFor.length) return <Waits run={run} />;
      return (
        <Banner
          color="blue"
          icon={<Loader size={16} />}
          title={run.status === "waiting" ? "Waiting" : "Working on it"}
        />
      );
  }
}

interface BannerProps {
  color: string;
  icon: ReactNode;
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}

export function Banner({ color, icon, title, action, children }: BannerProps) {
  return (
    <Group align="flex-start" gap="sm">
      <ThemeIcon color={color} variant="light" size={36} radius="xl">
        {icon}
      </ThemeIcon>
      <Stack gap={2} flex="1 1 220px" miw={0} mih={36} justify="center">
        <Text fw={600}>{title}</Text>
        {children}
      </Stack>
      {action}
    </Group>
  );
}

function waitInWords(wait: Wait, timeZone?: string): string {
  const due = wait.dueAt && showTime(wait.dueAt, timeZone);
  if (wait.kind === "timer") return `“${wait.label}” ends on ${due}.`;
  if (wait.kind === "retry") return `“${wait.label}” failed, and is tried again on ${due}.`;
  if (wait.peopleCount === 0) return `Nobody who is asked can answer “${wait.label}” now.`;
  const answers = (wait.votesNeeded ?? 1) > 1 ? "the same answer from " : "an answer from ";
  return `“${wait.label}” needs ${wait.kind === "checkpoint" ? answers : ""}${whomOf(wait)}${due ? `, by ${due}` : ""}.`;
}

function Waits({ run }: { run: Standing }) {
  const timeZone = use(TimeZone);
  const [sentences, more] = useFirst([...new Set(run.waitingFor.map((wait) => waitInWords(wait, timeZone)))], 4);
  const whom = [...new Set(run.waitingFor.map(whomOf))];
  const isMine = useInbox().cards.some((card) => card.runId === run.id && isWaiting(card));
  const answer = isMine && (
    <Button component={Link} href="/inbox/">
      Answer in your inbox
    </Button>
  );
  return (
    <Banner
      color="yellow"
      icon={<Hourglass size={18} />}
      title={`Waiting for ${whom.length > 1 ? "several things" : whom[0]}`}
      action={answer}
    >
      {sentences.map((sentence) => (
        <Note key={sentence}>{sentence}</Note>
      ))}
      <div>{more}</div>
    </Banner>
  );
}

function Failed({ run }: { run: Run }) {
  const may = useMay();
  const [retrying, setRetrying] = useState(false);
  const flow = useQuery({ ...flowVersionQuery(run.flowId, run.flowVersion), enabled: may.inspect }).data?.flow;
  const where =
    flow && run.error?.step ? `This run stopped at “${stepLabel(flow, run.error.step)}”` : "This run could not finish";
  const retry = may.author && !run.retriedAs && !run.erasedAt && (
    <Button leftSection={<RotateCcw size={16} />} onClick={() => setRetrying(true)}>
      Retry from here
    </Button>
  );
  return (
    <Banner
      color="red"
      icon={<CircleAlert size={18} />}
      title={run.needsAttention ? `${where}, and needs attention` : where}
      action={retry}
    >
      <TypedText>{run.error?.message}</TypedText>
      <Note>
        {run.retriedAs ? (
          <InlineLink href={`/runs/${run.retriedAs}/`}>It was retried. See how that went.</InlineLink>
        ) : (
          may.inspect && !run.erasedAt && adviceFor(run.error?.kind ?? "")
        )}
      </Note>
      {retrying && <RetryDialog run={run} onClose={() => setRetrying(false)} />}
    </Banner>
  );
}
