/** The pile of cards. It moves only after this person's own answer, so that no other card comes under their finger. */
import { Stack } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { useEffect, useLayoutEffect, useRef, useState } from "react";
import { useMe } from "../api/people";
import type { Card } from "../api/schema";
import { useFirst } from "../ui/useFirst";
import { isWaiting } from "./cards";
import classes from "./inbox.module.css";
import { OpenCard } from "./OpenCard";
import { Receipt } from "./Receipt";
import { useInbox } from "./useInbox";

const SETTLE_MS = 600;
const BARS_PX = 144; // the page's scroll padding

/** As a card goes, its place keeps its height, unless it is below all that is in view. */
function holdPlace(card: HTMLElement | null) {
  return () => {
    if (!card?.parentElement) return;
    const { top, height } = card.getBoundingClientRect();
    if (top < innerHeight) card.parentElement.style.minHeight = `${height}px`;
  };
}

/** Closes the gaps, and brings the card after the answered one into view. */
function moveOn(list: HTMLElement, answeredId: string): void {
  const places = [...list.querySelectorAll<HTMLElement>("[data-card]")];
  for (const place of places) place.style.minHeight = "";
  const index = places.findIndex((place) => place.dataset.card === answeredId);
  const cardsIn = (some: HTMLElement[]) => some.flatMap((place) => place.querySelector("article") ?? []);
  const following = cardsIn(places.slice(index))[0] ?? cardsIn(places).at(-1);
  if (!following || !document.activeElement?.matches("body, main")) return;
  following.focus({ preventScroll: true });
  // A card that needs scrolling anyway begins under the line that says what was answered.
  const isTall = following.offsetHeight > innerHeight - BARS_PX;
  if (isTall && following.parentElement === places[index + 1]) places[index]?.scrollIntoView({ block: "start" });
  else following.scrollIntoView({ block: isTall ? "start" : "nearest" });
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
  const isAnswered = cards.some((card) => card.id === tried && card.answers.some(({ by }) => by === me.name));
  const hasAny = first.length > 0;

  useLayoutEffect(() => {
    if (list.current && tried && isAnswered) moveOn(list.current, tried);
  }, [tried, isAnswered]);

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
          <div key={card.id} data-card={card.id} className={classes.place}>
            {isWaiting(card) ? (
              <OpenCard
                ref={holdPlace}
                card={card}
                frozen={settled !== departures}
                onAnswering={() => setTried(card.id)}
              />
            ) : (
              <Receipt card={card} />
            )}
          </div>
        ))}
      {more}
    </Stack>
  );
}
