import { Button, Stack, Textarea } from "@mantine/core";
import { keepPreviousData, useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "../api/client";
import { useMe } from "../api/people";
import { invalidate, useGetAll } from "../api/queries";
import type { Schemas } from "../api/schema";
import { unsent } from "../ui/form/unsent";
import { submitting } from "../ui/FormDialog";
import { nameOf } from "../ui/names";
import { Failure } from "../ui/States";
import { Caption, Faint, TypedText } from "../ui/text";
import { Time } from "../ui/Time";
import { threadReaders } from "./readers";

/** `count` is how many there are by the newest news. They are read again when it changes. */
export function Comments({ runId, count }: { runId: string; count: number }) {
  const query = useGetAll<Schemas["RequestComment"]>(["comments", runId, count], `runs/${runId}/comments/?limit=200`, {
    enabled: count > 0,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  if (!count) return null;
  return (
    <Stack gap="xs" role="log" aria-label="Conversation">
      {query.data?.map(({ id, by, text, isReason, at }) => (
        <div key={id}>
          <Caption>
            {nameOf(by)}
            {isReason && " gave this reason for a refusal"} · <Time at={at} />
          </Caption>
          <TypedText>{text ?? <Faint>Erased</Faint>}</TypedText>
        </div>
      ))}
      <Failure error={query.error} retry={query.refetch} />
    </Stack>
  );
}

interface ComposerProps {
  runId: string;
  requester: string | null;
  label: string;
  autoFocus?: boolean;
  onSent: () => unknown;
}

export function Composer({ runId, requester, label, autoFocus, onSent }: ComposerProps) {
  const me = useMe().name;
  const drafts = unsent(me, "comment");
  const [text, setText] = useState(() => (drafts.read(runId)?.text as string | undefined) ?? "");
  const type = (typed: string) => {
    setText(typed);
    if (typed) drafts.keep(runId, { text: typed });
    else drafts.forget(runId);
  };
  const send = useMutation({
    mutationFn: () => api.post(`runs/${runId}/comments/`, { text }),
    onSuccess: () => {
      type("");
      void invalidate(["comments", runId]);
      onSent();
    },
  });
  return (
    <form onSubmit={submitting(() => text.trim() && !send.isPending && send.mutate())}>
      <Stack gap="xs">
        <Textarea
          label={label}
          description={threadReaders(requester, me)}
          minRows={2}
          autoFocus={autoFocus}
          readOnly={send.isPending}
          value={text}
          onChange={(event) => type(event.currentTarget.value)}
        />
        <Failure error={send.error} whenBack="If your message is not shown above, send it again." />
        <Button type="submit" variant="light" w="fit-content" loading={send.isPending} disabled={!text.trim()}>
          Send message
        </Button>
      </Stack>
    </form>
  );
}
