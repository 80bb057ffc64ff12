import { useEffect } from "react";

const parts = { page: "", cards: 0 };

function show(change: Partial<typeof parts>): void {
  const { page, cards } = Object.assign(parts, change);
  document.title = `${cards ? `(${cards}) ` : ""}${page ? `${page} · ` : ""}Flowstudio`;
}

export function useTitle(page: string): void {
  useEffect(() => show({ page }), [page]);
}

export function useCardCountInTitle(cards: number): void {
  useEffect(() => show({ cards }), [cards]);
}
