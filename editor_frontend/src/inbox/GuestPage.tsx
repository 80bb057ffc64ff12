/** The one card that a guest's link opens. Nobody is logged in here. */
import { Paper, Stack, Textarea, Title } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { CircleCheck, Link2Off } from "lucide-react";
import { useState } from "react";
import { api, ApiError, faultsOf } from "../api/client";
import type { Json } from "../api/json";
import { useGet } from "../api/queries";
import type { Card, Schemas } from "../api/schema";
import { showTime } from "../flow/format";
import { isolated } from "../ui/direction";
import { FilesPath } from "../ui/FileLink";
import { areOnFields } from "../ui/form/draft";
import { formWidth } from "../ui/form/ListInput";
import { randomKey } from "../ui/form/sendingKey";
import { filesLimit, takesFiles, VisitorFiles, withFiles } from "../ui/form/visitor";
import { Page } from "../ui/Page";
import { Empty, Failure, Pending } from "../ui/States";
import { Caption } from "../ui/text";
import { AnswerForm } from "./AnswerForm";
import { Reads } from "./CardParts";
import { Previews } from "./Preview";

type GuestCard = Omit<Schemas["GuestCard"], "fields" | "reads"> & Pick<Card, "fields" | "reads">;

export default function GuestPage({ secret }: { secret: string }) {
  const path = `guest/${encodeURIComponent(secret)}/`;
  // Read once, so that what has been typed, and the receipt, outlast the link.
  const query = useGet<GuestCard>(["guest", secret], path, { staleTime: Infinity });
  const { data: card, error } = query;
  return (
    <main>
      <Page
        title={card?.workspace ? `${card.workspace} asks you` : "A question for you"}
        width={formWidth(card?.fields ?? undefined)}
      >
        <Paper withBorder p="lg">
          {card ? (
            <Answering card={card} path={path} />
          ) : error instanceof ApiError && error.status === 404 ? (
            <Empty icon={<Link2Off />} title="Nothing to answer here">
              {error.message}
            </Empty>
          ) : (
            <Pending query={query} />
          )}
        </Paper>
      </Page>
    </main>
  );
}

function Answering({ card, path }: { card: GuestCard; path: string }) {
  const [files] = useState(() => new Map<string, File>());
  const [comment, setComment] = useInputState("");
  // The same answer keeps its key, so that sending it again after a lost reply ends in a receipt.
  const [keys] = useState(() => new Map<unknown, string>());
  const send = useMutation({
    mutationFn: async (value: Json) => {
      const body = withFiles("answer", { value, comment }, files, card.maxFileBytes);
      const key = keys.get(body.get("answer")) ?? randomKey();
      keys.set(body.get("answer"), key);
      await api.post(`${path}answer/`, body, { headers: { "Idempotency-Key": key } });
    },
  });
  if (send.isSuccess) {
    return (
      <div role="status">
        <Empty icon={<CircleCheck />} title="Sent">
          Thank you. Your answer has been received, and you can close this page.
        </Empty>
      </div>
    );
  }
  const [fields, faults] = [card.fields ?? [], faultsOf(send.error)];
  return (
    <FilesPath value={`${path}files/`}>
      <VisitorFiles value={files}>
        <Stack gap="sm">
          <Reads card={card} />
          <Previews files={card.files} />
          <Title order={2} fz="lg" className="typed-text">
            {isolated(card.question)}
          </Title>
          <AnswerForm
            asked={card}
            checkAt={`${path}form/check/`}
            onAnswer={send.mutate}
            faults={faults}
            disabled={send.isPending}
          >
            {fields.some(takesFiles) && <Caption>{filesLimit(card.maxFileBytes)}</Caption>}
            <Textarea
              label="Comment, if you like"
              description="Those who asked you, and their colleagues, can read it."
              minRows={1}
              value={comment}
              onChange={setComment}
            />
            <Failure
              error={areOnFields(faults, fields) ? new Error("Nothing was sent. Check the marked fields.") : send.error}
              whenBack="Your answer may not have arrived. Send it again: it will count only once."
            />
          </AnswerForm>
          <Caption>
            You answer as {card.address}. This link takes one answer, until {showTime(card.expiresAt)}.
          </Caption>
        </Stack>
      </VisitorFiles>
    </FilesPath>
  );
}
