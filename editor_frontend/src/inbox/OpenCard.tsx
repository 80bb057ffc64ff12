import { Anchor, Badge, Group, Paper, Stack, Text, Textarea, Title } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Clock } from "lucide-react";
import { useId, useState, type KeyboardEvent } from "react";
import { Link } from "wouter";
import { api, ApiError, faultsOf } from "../api/client";
import type { Json } from "../api/json";
import { useMay } from "../api/people";
import type { Card } from "../api/schema";
import { LOCALE } from "../ui/format";
import { Failure } from "../ui/States";
import { Time } from "../ui/Time";
import { Facts, KnownFiles, ValueView } from "../ui/ValueView";
import { AnswerForm } from "./AnswerForm";
import { answerInWords } from "./cards";
import { hearOf, refreshInbox } from "./useInbox";

export const subjectOf = (card: Card) => [...new Set([card.flowName, card.runTitle])].filter(Boolean).join(" · ");

export function Reads({ card }: { card: Card }) {
  if (!card.reads.length) return null;
  return (
    <KnownFiles value={card.files}>
      <Facts
        facts={card.reads.map((read) => [read.label, <ValueView key={read.path} value={read.value} field={read} />])}
      />
    </KnownFiles>
  );
}

/** A digit answers only while the card itself has the focus, never while something in it is being typed. */
function pressShortcut(event: KeyboardEvent<HTMLElement>): void {
  const isPlain = !event.repeat && !event.ctrlKey && !event.metaKey && !event.altKey;
  if (event.target !== event.currentTarget || !isPlain || !/^\d$/.test(event.key)) return;
  event.currentTarget.querySelector<HTMLElement>(`[aria-keyshortcuts="${event.key}"]`)?.click();
}

export function OpenCard({ card, frozen }: { card: Card; frozen: boolean }) {
  const heading = useId();
  const may = useMay();
  const [comment, setComment] = useState("");
  const answer = useMutation({
    mutationFn: (value: Json) =>
      api.post<Card>(`checkpoints/${card.id}/answer/`, { value, comment: comment.trim() || undefined, locale: LOCALE }),
    onSuccess: (answered) => hearOf([answered]),
    onError: (error) => error instanceof ApiError && error.status === 409 && refreshInbox(),
  });
  return (
    <Paper
      component="article"
      aria-labelledby={heading}
      className="card"
      withBorder
      p="lg"
      shadow="xs"
      tabIndex={0}
      onKeyDown={pressShortcut}
    >
      <Stack gap="sm">
        <Group justify="space-between" gap="xs">
          <Text size="sm" c="dimmed" miw={0}>
            {subjectOf(card)}
          </Text>
          {card.dueAt && (
            <Badge color="yellow" leftSection={<Clock size={12} />}>
              Due <Time at={card.dueAt} />
            </Badge>
          )}
        </Group>
        <Reads card={card} />
        <Title order={2} fz="lg" id={heading} className="typed-text">
          {card.question}
        </Title>
        {card.quorum > 1 && (
          <Text size="sm" c="dimmed">
            {card.quorum} people must give the same answer.
          </Text>
        )}
        {card.answers.map(({ by, value }) => (
          <Text key={by} size="sm">
            {by} {answerInWords(value)}.
          </Text>
        ))}
        <AnswerForm
          asked={card}
          onAnswer={answer.mutate}
          faults={faultsOf(answer.error)}
          disabled={frozen || answer.isPending}
          shortcuts
        >
          <Textarea
            aria-label="Comment"
            placeholder="Add a comment, if you like"
            autosize
            minRows={1}
            value={comment}
            onChange={(event) => setComment(event.currentTarget.value)}
          />
          <Failure error={answer.error} />
        </AnswerForm>
        <Text size="xs" c="dimmed">
          Asked {card.askedBy && `by ${card.askedBy} `}
          <Time at={card.createdAt} />
          {may.inspect && (
            <>
              {" · "}
              <Anchor component={Link} href={`/runs/${card.runId}/`} inherit>
                See the run
              </Anchor>
            </>
          )}
        </Text>
      </Stack>
    </Paper>
  );
}
