import { Alert, Badge, Group, Stack, Text } from "@mantine/core";
import { BellRing, Clock, Sparkles, UserRoundCheck, UsersRound } from "lucide-react";
import type { ReactNode } from "react";
import { isObject, type Json, type JsonObject } from "../api/json";
import type { Card } from "../api/schema";
import { isolated } from "../ui/direction";
import { humanize } from "../flow/format";
import { Caption, Caution, Note, Subheading, TypedText } from "../ui/text";
import { Time } from "../ui/Time";
import { Unfolded } from "../ui/useFirst";
import { Facts, ByModel, KnownFiles, ValueView } from "../ui/ValueView";
import { nameOf, namesOf } from "../ui/names";
import { Changed } from "./Changed";
import { answerInWords, optionLabel, subjectOf, voteInWords, voterInWords } from "./cards";

/** A value that has no label of its own goes by its key. */
const factLabel = ({ path, label }: Card["reads"][number]) => (path.endsWith(label) ? humanize(label) : label);

export const factsOf = (card: Pick<Card, "reads">) =>
  card.reads.map((read): [string, ReactNode] => [
    factLabel(read),
    <>
      {read.isDetails ? (
        <AnswerDetails details={read.value} />
      ) : (
        <ByModel value={!!read.byAi}>
          <ValueView value={read.value} field={read} />
        </ByModel>
      )}
      {read.previous && <Changed fact={read} />}
      {read.byDefault && (
        <Text size="xs" fw={600} c="orange">
          <Clock size={11} aria-hidden /> Nobody gave this answer. The flow assumed it at the deadline.
        </Text>
      )}
      {read.byAi && (
        <Caption>
          <Sparkles size={11} aria-hidden /> Written by AI
        </Caption>
      )}
    </>,
  ]);

export type NamedCard = Pick<Card, "id" | "question" | "flowName" | "runTitle">;

/** Says which card is meant, in a dialog that hides it. */
export function CardName({ card }: { card: NamedCard }) {
  return (
    <div>
      <Subheading className="typed-text" lineClamp={3}>
        {isolated(card.question)}
      </Subheading>
      <Caption>{subjectOf(card)}</Caption>
    </div>
  );
}

// Past this, a list says how many rows are left. Drawing them all would freeze the inbox.
const MOST_ROWS_AT_ONCE = 1_000;

export function Reads({ card }: { card: Pick<Card, "reads" | "files"> }) {
  if (!card.reads.length) return null;
  return (
    <KnownFiles value={card.files}>
      <Unfolded value={MOST_ROWS_AT_ONCE}>
        <Facts facts={factsOf(card)} />
      </Unfolded>
    </KnownFiles>
  );
}

/** What a reviewer should know before answering, beside the card's own facts. */
export function Cautions({ card }: { card: Card }) {
  return (
    <>
      {card.restored && (
        <Caution>
          This card came from a backup, so it may have been answered before. Nothing is paid or sent until someone has
          checked that it was not done already.
        </Caution>
      )}
      {card.unverifiedSender && (
        <Caution>
          This came by a public form, so its sender is unverified. Any name on it may be someone else&apos;s.
        </Caution>
      )}
      {card.agentMessages.map(({ by, text }, index) => (
        <Alert key={index} color="yellow" p="xs" title={`The agent has not yet read this, from ${nameOf(by)}`}>
          <span className="typed-text">{text}</span>
        </Alert>
      ))}
      {card.quorum > 1 && (
        <Note>
          {card.quorum} people must give the same answer.
          {card.veto !== null && ` One “${isolated(optionLabel(card.veto))}” is a veto, and settles it at once.`}
        </Note>
      )}
    </>
  );
}

export function Marks({ card }: { card: Card }) {
  return (
    <Group gap={4}>
      {card.onBehalfOf && (
        <Badge color="indigo" leftSection={<UserRoundCheck size={12} />}>
          For {nameOf(card.onBehalfOf)}
        </Badge>
      )}
      {card.resubmitted && <Badge color="yellow">Corrected and sent again</Badge>}
      {card.restored && <Badge color="orange">Restored from a backup</Badge>}
      {card.remindedAt && (
        <Badge color="orange" leftSection={<BellRing size={12} />}>
          Reminder
        </Badge>
      )}
      {card.escalatedAt && (
        <Badge color="orange" leftSection={<UsersRound size={12} />}>
          More people asked
        </Badge>
      )}
      {card.dueAt && (
        <Badge color="yellow" leftSection={<Clock size={12} />}>
          Due <Time at={card.dueAt} />
        </Badge>
      )}
    </Group>
  );
}

/** Comments, reassignments and votes, in the order in which they happened. */
export function Trail({ card, votes = card.answers }: { card: Card; votes?: Card["answers"] }) {
  const entries = [
    ...card.notes.map(({ by, at, text, reassignedTo }) => ({
      at,
      text,
      summary: reassignedTo
        ? `${nameOf(by)} gave this to ${namesOf(reassignedTo)}`
        : `${nameOf(by)} left a note for other reviewers`,
    })),
    ...votes.map((vote) => ({
      at: vote.at,
      text: vote.comment,
      summary: voteInWords(card, vote),
    })),
  ].toSorted((a, b) => Date.parse(a.at) - Date.parse(b.at));
  if (!entries.length) return null;
  return (
    <Stack gap={6} className="nested">
      {entries.map(({ at, text, summary }, index) => (
        <div key={index}>
          <Caption>
            {summary} · <Time at={at} />
          </Caption>
          {text && <TypedText>{text}</TypedText>}
        </div>
      ))}
    </Stack>
  );
}

/** Who answered an earlier question, as a fact of a later card. The details' other parts repeat their last vote. */
function AnswerDetails({ details }: { details: Json }) {
  const votes = (isObject(details) && Array.isArray(details.votes) ? details.votes : []) as (JsonObject &
    Card["answers"][number])[];
  if (!votes.length) return details === null ? "Not asked" : "Not answered";
  return (
    <Stack gap={6}>
      {votes.map((vote, index) => (
        <div key={index}>
          {voterInWords(vote)} {answerInWords(vote.value)}
          <Caption>
            <ValueView value={vote.at} field={{ type: "date" }} />
          </Caption>
          {vote.comment && <ValueView value={vote.comment} />}
        </div>
      ))}
    </Stack>
  );
}
