import { Paper } from "@mantine/core";
import { Inbox } from "lucide-react";
import { useParams } from "wouter";
import { ApiError } from "../api/client";
import { useGet } from "../api/queries";
import type { Card } from "../api/schema";
import { BackLink } from "../ui/BackLink";
import { Page } from "../ui/Page";
import { Empty, Pending } from "../ui/States";
import { isWaiting } from "./cards";
import { NotSent } from "./NotSent";
import { OpenCard } from "./OpenCard";
import { PastCard } from "./Receipt";
import { useInbox } from "./useInbox";

export default function CardPage() {
  const { id } = useParams<{ id: string }>();
  const inbox = useInbox();
  const live = inbox.cards.find((card) => card.id === id && !card.gone);
  // The inbox knows the open cards, so this is for one that closed earlier or has gone to someone else.
  const query = useGet<Card>(["card", id, !!live], `checkpoints/${encodeURIComponent(id)}/`, {
    enabled: !live && (inbox.loaded || !!inbox.error),
    gcTime: 0,
  });
  const card = live ?? query.data;
  return (
    <Page title={card?.label ?? "Card"} above={<BackLink to="/inbox/">Inbox</BackLink>} width={760}>
      {card ? (
        <ShownCard key={card.id} card={card} />
      ) : query.error instanceof ApiError && query.error.status === 404 ? (
        <Paper withBorder>
          <Empty icon={<Inbox />} title="This card is not yours to answer">
            It may have been given to someone else, or the link is meant for another account.
          </Empty>
          <NotSent id={id} />
        </Paper>
      ) : (
        <Pending query={query} />
      )}
    </Page>
  );
}

function ShownCard({ card }: { card: Card }) {
  return isWaiting(card) ? <OpenCard card={card} /> : <PastCard card={card} withPreviews />;
}
