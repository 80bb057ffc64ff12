import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { withQuery } from "../api/client";
import { getAll } from "../api/paging";
import type { Card } from "../api/schema";

/** Asks the server, which alone has the rule for what a search finds. */
export function useCardSearch(q: string, cards: readonly Card[]) {
  const query = useQuery({
    queryKey: ["found-cards", q],
    queryFn: async ({ client, queryKey, signal }): Promise<Set<string>> => {
      const open = await getAll<Card>(withQuery("checkpoints/", { status: "open", q, limit: "1000" }), signal);
      // One that has closed since stays, so that those after it do not move.
      return new Set([...(client.getQueryData<Set<string>>(queryKey) ?? []), ...open.map((card) => card.id)]);
    },
    enabled: !!q,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const { data, isSuccess, isPlaceholderData, refetch } = query;
  const isAnswered = !!q && isSuccess && !isPlaceholderData;
  const newest = cards.at(-1)?.id;
  useEffect(() => {
    if (isAnswered) void refetch();
  }, [isAnswered, newest, refetch]);
  return { finds: (card: Card) => !q || !!data?.has(card.id), pending: q && !data ? query : null };
}
