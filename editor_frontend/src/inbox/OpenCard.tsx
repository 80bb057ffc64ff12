import { Group, Paper, Stack, Textarea, Title } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useId, useState, type KeyboardEvent, type Ref } from "react";
import { api, ApiError, faultsOf } from "../api/client";
import type { Json } from "../api/json";
import { useMay, useMe } from "../api/people";
import type { Card } from "../api/schema";
import { answerReaders } from "./readers";
import { isolated } from "../ui/direction";
import { LOCALE } from "../flow/format";
import { QuietButton, SecondaryButton } from "../ui/buttons";
import { Failure } from "../ui/States";
import { Caption, InlineLink, Note } from "../ui/text";
import { Time } from "../ui/Time";
import { nameOf } from "../ui/names";
import { Allowance } from "./Allowance";
import { AnswerForm } from "./AnswerForm";
import { Cautions, Marks, Reads, Trail } from "./CardParts";
import { askingInWords, CardThread } from "./CardThread";
import { subjectOf } from "./cards";
import { useDraft, type Draft } from "./drafts";
import { Previews } from "./Preview";
import { ReassignDialog } from "./ReassignDialog";
import { SendBackDialog } from "./SendBackDialog";
import { receiveCards, refreshInbox } from "./useInbox";

const IN_VIEW_PX = 120;

/** A digit answers only while the card itself has the focus, never while something in it is being typed. */
function pressShortcut(event: KeyboardEvent<HTMLElement>): void {
  const isPlain = !event.repeat && !event.ctrlKey && !event.metaKey && !event.altKey;
  if (event.target !== event.currentTarget || !isPlain || !/^\d$/.test(event.key)) return;
  const card = event.currentTarget;
  const { top, bottom } = card.getBoundingClientRect();
  // The focus stays behind when the page is scrolled, and its reader may mean another card.
  if (bottom < IN_VIEW_PX || top > innerHeight - IN_VIEW_PX) card.scrollIntoView({ block: "nearest" });
  else card.querySelector<HTMLElement>(`[aria-keyshortcuts="${event.key}"]`)?.click();
}

interface Props {
  card: Card;
  frozen?: boolean;
  onAnswering?: () => void;
  ref?: Ref<HTMLElement>;
}

export function OpenCard({ card, frozen, onAnswering, ref }: Props) {
  const heading = useId();
  const may = useMay();
  const [draft, replace] = useDraft(card.id);
  const { comment = "" } = draft;
  const edit = (change: Draft) => replace({ ...draft, ...change, question: card.question });
  const me = useMe();
  const [isWriting, setWriting] = useState(false);
  const [sendingBack, setSendingBack] = useState(false);
  const [reassigning, setReassigning] = useState(false);
  const answer = useMutation({
    mutationFn: (value: Json) =>
      api.post<Card>(`checkpoints/${card.id}/answer/`, { value, comment: comment.trim() || undefined, locale: LOCALE }),
    onMutate: (): void => {
      post.reset();
      onAnswering?.();
    },
    onSuccess: (answered) => {
      replace({});
      receiveCards([answered]);
    },
    onError: (error) => error instanceof ApiError && [404, 409].includes(error.status) && refreshInbox(),
  });
  const post = useMutation({
    mutationFn: () => api.post<Card>(`checkpoints/${card.id}/comments/`, { text: comment }),
    onMutate: (): void => {
      if (answer.isError) answer.reset();
    },
    onSuccess: (commented) => {
      receiveCards([commented]);
      edit({ comment: "" });
    },
  });
  return (
    <Paper
      ref={ref}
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
          <Note miw={0}>{subjectOf(card)}</Note>
          <Marks card={card} />
        </Group>
        <Reads card={card} />
        <Previews files={card.files} />
        <Title order={2} fz="lg" id={heading} className="typed-text">
          {isolated(card.question)}
        </Title>
        <Allowance card={card} />
        <Cautions card={card} />
        <Trail card={card} />
        <CardThread card={card} isWriting={isWriting} onSent={() => setWriting(false)} />
        <AnswerForm
          asked={card}
          checkAt={`checkpoints/${card.id}/form/check/`}
          initial={draft}
          onEdit={edit}
          onAnswer={answer.mutate}
          faults={faultsOf(answer.error)}
          disabled={frozen || answer.isPending}
          shortcuts
          otherwise={
            card.sendBack && (
              <SecondaryButton disabled={frozen || answer.isPending} onClick={() => setSendingBack(true)}>
                Send back
              </SecondaryButton>
            )
          }
        >
          <Textarea
            aria-label="Comment"
            placeholder="Add a comment, if you like"
            description={answerReaders(card, me.name, { isBrief: !comment })}
            inputWrapperOrder={["input", "description"]}
            minRows={1}
            value={comment}
            onChange={(event) => edit({ comment: event.currentTarget.value })}
          />
          <Failure error={answer.error} whenBack="Your answer was not taken, so give it again." />
          <Failure error={post.error} whenBack="If your comment is not shown above, send it again." />
        </AnswerForm>
        <Group justify="space-between" gap={4}>
          <Caption>
            Asked {card.askedBy && `by ${nameOf(card.askedBy)} `}
            <Time at={card.createdAt} />
            {" · "}
            <InlineLink href={`/inbox/${card.id}/`}>Link to this card</InlineLink>
            {" · "}
            <InlineLink href={`/requests/${card.runId}/`}>Request #{card.requestNumber}</InlineLink>
            {may.inspect && (
              <>
                {" · "}
                <InlineLink href={`/runs/${card.runId}/`}>See the run</InlineLink>
              </>
            )}
          </Caption>
          <Group gap={4} ml="auto">
            {comment.trim() && (
              <QuietButton loading={post.isPending} onClick={() => post.mutate()}>
                Leave a note for other reviewers
              </QuietButton>
            )}
            {!isWriting && <QuietButton onClick={() => setWriting(true)}>{askingInWords(card)}</QuietButton>}
            {(may.admin || (may.review && !card.onBehalfOf)) && (
              <QuietButton onClick={() => setReassigning(true)}>Reassign</QuietButton>
            )}
          </Group>
        </Group>
        {sendingBack && (
          <SendBackDialog
            card={card}
            comment={comment}
            onComment={(typed) => edit({ comment: typed })}
            onSending={onAnswering}
            onClose={() => setSendingBack(false)}
          />
        )}
        {reassigning && <ReassignDialog card={card} onClose={() => setReassigning(false)} />}
      </Stack>
    </Paper>
  );
}
