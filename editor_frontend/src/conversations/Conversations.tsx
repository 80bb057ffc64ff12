import { Badge, Group, Stack } from "@mantine/core";
import { useState } from "react";
import { useMay } from "../api/people";
import type { Run, RunEvent, Transcript } from "../api/schema";
import { humanize, plural, showCost } from "../flow/format";
import { Pending } from "../ui/States";
import { Caption, Subheading } from "../ui/text";
import { useFirst } from "../ui/useFirst";
import classes from "./conversation.module.css";
import { Messages } from "./Messages";
import { Steering } from "./Steering";
import { useTranscripts, useWritings } from "./useTranscripts";

const COLOURS = { working: "blue", completed: "teal", failed: "red", stopped: "gray" };

interface Props {
  run: Run;
  events: RunEvent[];
  step: string;
  /** "Item 3", for a step inside a body. */
  placeOf?: (frame: number) => string;
}

/** What the agents of one step said and did, the latest first. */
export function Conversations({ run, events, step, placeOf }: Props) {
  const query = useTranscripts(run.id, step, events);
  const writings = useWritings(run.id);
  const [shown, more] = useFirst(query.data?.results.toReversed() ?? [], 8);
  if (!query.data) return <Pending query={query} />;
  const { seq } = query.data;
  return (
    <Stack gap="xs">
      {shown.map((transcript, index) => {
        const writing = writings.get(transcript.id);
        const isLive = transcript.status === "working" && (writing?.endedAt ?? Infinity) > seq;
        return (
          <Conversation
            key={transcript.id}
            runId={run.id}
            transcript={transcript}
            place={placeOf?.(transcript.frame)}
            startsOpen={index === 0 || transcript.status === "working"}
            writing={isLive ? writing?.text : undefined}
          />
        );
      })}
      {more}
    </Stack>
  );
}

interface ConversationProps {
  runId: string;
  transcript: Transcript;
  place?: string;
  startsOpen: boolean;
  writing?: string;
}

function Conversation({ runId, transcript, place, startsOpen, writing }: ConversationProps) {
  const { member, agentName, status, modelCalls, costMinorUnits } = transcript;
  const [isOpen, setOpen] = useState(startsOpen);
  const maySteer = useMay().author;
  return (
    <details className={classes.conversation} open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <Group component="span" gap={6} display="inline-flex" className={classes.heading}>
          <Subheading span>{member ?? agentName}</Subheading>
          <Badge component="span" color={COLOURS[status]}>
            {humanize(status)}
          </Badge>
          <Caption span>
            {[place, plural(modelCalls, "reply", "replies"), `cost ${showCost(costMinorUnits)}`]
              .filter(Boolean)
              .join(" · ")}
          </Caption>
        </Group>
      </summary>
      {isOpen && <Messages transcript={transcript} writing={writing} />}
      {maySteer && <Steering runId={runId} transcript={transcript} />}
    </details>
  );
}
