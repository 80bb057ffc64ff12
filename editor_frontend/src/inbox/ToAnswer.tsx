import { Paper, Stack, Text, VisuallyHidden } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { CheckCheck } from "lucide-react";
import { useEffect, useLayoutEffect, useRef } from "react";
import type { Card } from "../api/schema";
import { FilterChip } from "../ui/FilterChip";
import { useFilters } from "../ui/filters";
import { plural } from "../ui/format";
import { Empty, Pending } from "../ui/States";
import { useFirst } from "../ui/useFirst";
import { AnswerSeveral } from "./AnswerSeveral";
import { CardFilters } from "./CardFilters";
import { isPlainChoice, isWaiting, matches } from "./cards";
import { OpenCard } from "./OpenCard";
import { Receipt } from "./Receipt";
import { refreshInbox, tidyInbox, useInbox } from "./useInbox";

const SETTLE_MS = 600;

export function ToAnswer() {
  const { cards: all, loaded, error } = useInbox();
  const filters = useFilters();
  useLayoutEffect(tidyInbox, [loaded]);
  if (!loaded) return <Pending query={{ error, refetch: refreshInbox }} />;

  const wanted = { q: filters.get("q"), flow: filters.get("flow"), overdue: !!filters.get("overdue") };
  const cards = all.filter((card) => matches(card, wanted));
  const waiting = cards.filter(isWaiting);
  const several = filters.get("several") && waiting.filter(isPlainChoice);
  return (
    <>
      <CardFilters cards={all}>
        <FilterChip name="overdue">Overdue</FilterChip>
        <FilterChip name="several">Answer several</FilterChip>
      </CardFilters>
      <VisuallyHidden role="status">{plural(waiting.length, "question")} to answer</VisuallyHidden>
      {several && several.length < waiting.length && (
        <Text size="sm" c="dimmed">
          Left out here: {plural(waiting.length - several.length, "card")} with something to fill in.
        </Text>
      )}
      {several ? <AnswerSeveral cards={several} /> : <OneByOne cards={cards} />}
      {!waiting.length && (
        <Paper withBorder>
          {all.some(isWaiting) ? (
            <Empty icon={<CheckCheck />} title="No card matches">
              Try other words, or fewer filters.
            </Empty>
          ) : (
            <Empty icon={<CheckCheck />} title="Nothing is waiting for you">
              When a flow needs your answer, its card appears here by itself.
            </Empty>
          )}
        </Paper>
      )}
    </>
  );
}

function OneByOne({ cards }: { cards: Card[] }) {
  const { departures } = useInbox();
  const waiting = cards.filter(isWaiting);
  const [first, more] = useFirst(waiting, 20);
  const shown = new Set(first);
  // When a card goes the next one moves under the pointer, and a second click must not answer it unread.
  const [settled] = useDebouncedValue(departures, SETTLE_MS);
  const list = useRef<HTMLDivElement>(null);
  const top = first[0]?.id;

  // The card after the one that was just answered here. It comes into view, so a pile needs no scrolling.
  const next = useRef<number>(undefined);

  useEffect(() => {
    const open = list.current?.querySelectorAll("article") ?? [];
    const following = next.current === undefined ? undefined : open[Math.min(next.current, open.length - 1)];
    next.current = undefined;
    if (!document.activeElement?.matches("body, main")) return;
    (following ?? open[0])?.focus({ preventScroll: true });
    following?.scrollIntoView({ block: "nearest" });
  }, [top, waiting.length]);

  if (!cards.length) return null;
  return (
    <Stack ref={list}>
      {cards.map((card) =>
        isWaiting(card) ? (
          shown.has(card) && (
            <OpenCard
              key={card.id}
              card={card}
              frozen={settled !== departures}
              onAnswering={() => (next.current = first.indexOf(card))}
            />
          )
        ) : (
          <Receipt key={card.id} card={card} />
        ),
      )}
      {more}
    </Stack>
  );
}
