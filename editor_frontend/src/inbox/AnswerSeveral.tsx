import { Alert, Button, Checkbox, Group, Paper, Stack, Text, Textarea } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { api } from "../api/client";
import type { Json } from "../api/json";
import { useMe } from "../api/people";
import type { Card, Schemas } from "../api/schema";
import { isolated } from "../ui/direction";
import { plural } from "../flow/format";
import { readersOfSeveral } from "./readers";
import { FormDialog } from "../ui/FormDialog";
import { notifyDone, notifyRefusal } from "../ui/notify";
import { useTicking } from "../ui/ticking";
import { useFirst } from "../ui/useFirst";
import { Allowance } from "./Allowance";
import { CardName, Cautions, Marks, Reads, Trail } from "./CardParts";
import { isWaiting, optionLabel, refusalInWords, sharedOptions, subjectOf } from "./cards";
import { useDrafts } from "./drafts";
import classes from "./inbox.module.css";
import { NotSent } from "./NotSent";
import { closeGaps, Place } from "./Place";
import { receiveCards } from "./useInbox";

const AT_ONCE = 200;

interface Choice {
  value: Json;
  cards: Card[];
}

/** Gives a sentence for each card that was refused, by its id. */
async function answerAll({ value, cards }: Choice, comment: string, me: string): Promise<Map<string, string>> {
  const refusals = new Map<string, string>();
  for (let first = 0; first < cards.length; first += AT_ONCE) {
    const chunk = cards.slice(first, first + AT_ONCE);
    const ids = chunk.map((card) => card.id);
    const { results } = await api.post<Schemas["AnswerResults"]>("checkpoints/answers/", { ids, value, comment });
    receiveCards(results.flatMap(({ card }) => (card as Card | null) ?? []));
    chunk.forEach((card, index) => {
      const detail = results[index] && refusalInWords(results[index], me);
      if (detail) refusals.set(card.id, isolated(`${card.runTitle}: ${detail}`));
    });
  }
  return refusals;
}

/** Only cards that are on the page can be ticked, so that nobody approves what they were never shown. */
export function AnswerSeveral({ cards }: { cards: Card[] }) {
  const [shown, more] = useFirst(cards.filter(isWaiting), 50);
  const list = useRef<HTMLDivElement>(null);
  // A card that closes leaves a receipt in its place, until this person's next answer.
  const closed = cards.filter((card) => !isWaiting(card));
  const me = useMe();
  const drafts = useDrafts();
  const doneWith = (some: Card[]) => new Set(some.map(({ id }) => id).filter((id) => !drafts.read(id)));
  const [cleared, setCleared] = useState(() => doneWith(closed));
  const placed = new Set([...shown, ...closed.filter(({ id }) => !cleared.has(id))]);
  const { chosen, tick, tickAll, untickAll } = useTicking(shown);
  const [choice, setChoice] = useState<Choice>();
  const [comment, setComment] = useInputState("");
  const options = sharedOptions(chosen);
  const send = useMutation({
    mutationFn: (sent: Choice) => answerAll(sent, comment, me.name),
    onSuccess: (refusals, sent) => {
      const answered = `${plural(sent.cards.length - refusals.size, "card")} answered`;
      if (refusals.size) notifyRefusal(`${answered}, but ${refusals.size} could not be.`);
      else notifyDone(`${answered}.`);
      setCleared(doneWith([...closed, ...sent.cards].filter(({ id }) => !refusals.has(id))));
      if (list.current) closeGaps(list.current);
      setChoice(undefined);
      untickAll();
      setComment("");
    },
  });
  const refused = useRef<HTMLDivElement>(null);
  useEffect(() => {
    refused.current?.focus({ preventScroll: true });
    refused.current?.scrollIntoView({ block: "start" });
  }, [send.data]);
  if (!placed.size && !send.data?.size && !choice) return null;
  return (
    <Stack ref={list}>
      {!!send.data?.size && (
        <Alert
          ref={refused}
          tabIndex={-1}
          style={{ scrollMarginTop: 80 }}
          color="red"
          title={`${plural(send.data.size, "card")} could not be answered`}
        >
          {[...send.data].map(([id, refusal]) => (
            <div key={id}>{refusal}</div>
          ))}
        </Alert>
      )}
      {cards
        .filter((card) => placed.has(card))
        .map((card) => (
          <Place key={card.id} card={card}>
            {(ref) => (
              <Paper ref={ref} component="article" aria-label={card.question} withBorder px="md" py="sm">
                <Stack gap={6}>
                  <Group justify="space-between" align="flex-start" gap="xs">
                    <Checkbox
                      className={classes.tick}
                      label={<span className="typed-text">{isolated(card.question)}</span>}
                      description={subjectOf(card)}
                      {...tick(card)}
                    />
                    <Marks card={card} />
                  </Group>
                  <Reads card={card} />
                  <Allowance card={card} />
                  <Cautions card={card} />
                  <Trail card={card} />
                  <NotSent id={card.id} card={card} />
                </Stack>
              </Paper>
            )}
          </Place>
        ))}
      {more}
      {shown.length > 0 && (
        <Paper withBorder shadow="md" p="sm" className={classes.choices}>
          <Group justify="space-between" gap="xs" mih={38}>
            <Checkbox {...tickAll} />
            <Group gap="xs" justify="flex-end" flex="1 1 auto" className="answers">
              {options.map((value, index) => (
                <Button
                  key={index}
                  variant={index ? "default" : "filled"}
                  onClick={() => setChoice({ value, cards: chosen })}
                >
                  {isolated(optionLabel(value))}
                </Button>
              ))}
              {chosen.length > 0 && !options.length && <Text size="sm">These cards have no answer in common.</Text>}
            </Group>
          </Group>
        </Paper>
      )}
      {choice && (
        <FormDialog
          title={`Answer “${isolated(optionLabel(choice.value))}” to ${plural(choice.cards.length, "card")}?`}
          action="Send the answers"
          mutation={{ ...send, mutate: () => send.mutate(choice) }}
          onClose={() => setChoice(undefined)}
        >
          <Stack gap="xs" className="nested" mah="35dvh" style={{ overflowY: "auto" }} tabIndex={0}>
            {choice.cards.map((card) => (
              <CardName key={card.id} card={card} />
            ))}
          </Stack>
          <Textarea
            label="A comment for all of them, if you like"
            description={readersOfSeveral}
            minRows={2}
            value={comment}
            onChange={setComment}
          />
        </FormDialog>
      )}
    </Stack>
  );
}
