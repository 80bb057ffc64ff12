/** The pile of cards. It moves only after this person's own answer, so that no other card comes under their finger. */
import { Stack } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { notifications } from "@mantine/notifications";
import { useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import { useMe } from "../api/people";
import type { Card } from "../api/schema";
import { isolated } from "../ui/direction";
import { Note } from "../ui/text";
import { useFirst } from "../ui/useFirst";
import { closingInWords, isWaiting } from "./cards";
import { OpenCard } from "./OpenCard";
import { closeGaps, Place } from "./Place";
import { useInbox } from "./useInbox";

const SETTLE_MS = 600;
const BAR_PX = 60;

/** Closes the gaps, and brings the next card into view. Says whether the answered one's receipt is in view too. */
function moveOn(list: HTMLElement, answeredId: string): boolean {
  const places = closeGaps(list);
  const index = places.findIndex((place) => place.dataset.card === answeredId);
  const receipt = places[index];
  if (!receipt) return false;
  const cardsIn = (some: HTMLElement[]) => some.flatMap((place) => place.querySelector("article") ?? []);
  const following = cardsIn(places.slice(index))[0] ?? cardsIn(places).at(-1);
  if (document.activeElement?.matches("body, main")) {
    following?.focus({ preventScroll: true });
    following?.scrollIntoView({ block: following.offsetHeight > innerHeight - 2 * BAR_PX ? "start" : "nearest" });
    // Where the two do not fit, the card begins under the line that says what was answered.
    if (!following || following.parentElement === places[index + 1]) receipt.scrollIntoView({ block: "nearest" });
  }
  const { top } = receipt.getBoundingClientRect();
  return top >= BAR_PX && top <= innerHeight - 2 * BAR_PX;
}

/** Another card is in view by now, so this names the question, and keeps clear of that card's buttons. */
function announce(card: Card, me: string): void {
  const message = <Note lineClamp={2}>{isolated(card.question)}</Note>;
  notifications.show({ title: closingInWords(card, me), message, position: "top-center", role: "status" });
}

export function OneByOne({ cards }: { cards: Card[] }) {
  const me = useMe();
  const { departures } = useInbox();
  const [first, more] = useFirst(cards.filter(isWaiting), 20);
  const shown = new Set(first);
  // After an answer the next card moves under the pointer, and a second click must not answer it unread.
  const [settled] = useDebouncedValue(departures, SETTLE_MS);
  const list = useRef<HTMLDivElement>(null);
  const [tried, setTried] = useState<string>();
  // A colleague may have been quicker.
  const answered = cards.find(
    (card) => card.id === tried && [...card.answers, card.sentBack].some((act) => act?.by === me.name),
  );
  const answeredId = answered?.id;
  const sayAnswer = useEffectEvent(() => answered && announce(answered, me.name));
  const hasAny = first.length > 0;

  useLayoutEffect(() => {
    if (list.current && answeredId && !moveOn(list.current, answeredId)) sayAnswer();
  }, [answeredId]);

  useEffect(() => {
    if (document.activeElement?.matches("body, main"))
      list.current?.querySelector("article")?.focus({ preventScroll: true });
  }, [hasAny]);

  if (!cards.length) return null;
  return (
    <Stack ref={list}>
      {cards
        .filter((card) => shown.has(card) || !isWaiting(card))
        .map((card) => (
          <Place key={card.id} card={card}>
            {(ref) => (
              <OpenCard ref={ref} card={card} frozen={settled !== departures} onAnswering={() => setTried(card.id)} />
            )}
          </Place>
        ))}
      {more}
    </Stack>
  );
}
