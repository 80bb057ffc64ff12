/** A card's place in a list. It outlasts the card, so that no other card comes under the reader's finger. */
import type { ReactNode, Ref } from "react";
import type { Card } from "../api/schema";
import { isWaiting } from "./cards";
import classes from "./inbox.module.css";
import { Receipt } from "./Receipt";

/** As a card goes, its place keeps its height, unless it is below all that is in view. */
function holdPlace(card: HTMLElement | null) {
  return () => {
    if (!card?.parentElement) return;
    const { top, height } = card.getBoundingClientRect();
    if (top < innerHeight) card.parentElement.style.minHeight = `${height}px`;
  };
}

/** Gives the places, in order. */
export function closeGaps(list: HTMLElement): HTMLElement[] {
  const places = [...list.querySelectorAll<HTMLElement>("[data-card]")];
  for (const place of places) place.style.minHeight = "";
  return places;
}

/** `children` draws the card while it waits, as an `article` with the given ref. */
export function Place({ card, children }: { card: Card; children: (ref: Ref<HTMLElement>) => ReactNode }) {
  return (
    <div data-card={card.id} className={classes.place}>
      {isWaiting(card) ? children(holdPlace) : <Receipt card={card} />}
    </div>
  );
}
