import { Button, Group, Stack, Textarea } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "../api/client";
import type { JsonObject } from "../api/json";
import { useMe } from "../api/people";
import type { Transcript } from "../api/schema";
import { SecondaryButton } from "../ui/buttons";
import { Failure } from "../ui/States";
import { useSendOnce } from "../ui/form/sendingKey";
import { bind } from "../models/binding";
import { ModelInputs, ThinkingInputs } from "../models/inputs";
import { Caption, Caution } from "../ui/text";

type Mode = "steer" | "follow-up" | "stop";

/** A word to an agent at work. What was typed stays in view if the agent ends first. */
export function Steering({ runId, transcript }: { runId: string; transcript: Transcript }) {
  const [text, setText] = useInputState("");
  const [model, setModel] = useState<JsonObject>();
  const path = `runs/${runId}/messages/`;
  const sendOnce = useSendOnce(useMe().name, path + transcript.id);
  const send = useMutation({
    mutationFn(mode: Mode) {
      const addressed = { step: transcript.step, transcript: transcript.id, mode };
      if (mode === "stop") return api.post(path, addressed);
      const message = { ...addressed, text, ...(Object.keys(model ?? {}).length > 0 && { model }) };
      return sendOnce(message, (options) => api.post(path, message, options));
    },
    onSuccess: (_, mode) => {
      if (mode === "stop") return;
      setText("");
      setModel(undefined);
    },
  });
  const isOver = transcript.status !== "working";
  if (isOver && !text) return null;
  const lacksModel = model?.connection !== undefined && model.model === undefined;
  const button = (mode: Mode) => ({
    size: "xs",
    disabled: isOver || send.isPending || (mode !== "stop" && (!text.trim() || lacksModel)),
    onClick: () => send.mutate(mode),
  });
  const form = bind(model, [], setModel);
  return (
    <Stack gap={6} mt="xs">
      <Textarea
        aria-label="Message to the agent"
        placeholder="Tell the agent something"
        error={isOver && "The agent ended before this was sent."}
        maxRows={8}
        value={text}
        onChange={setText}
      />
      {model && (
        <>
          <ModelInputs form={form} unchanged="As it is now" />
          <ThinkingInputs form={form} usual="As it is now" />
          <Caption>
            {lacksModel
              ? "Choose one of that provider’s models."
              : "The change goes with your message, and starts when the agent reads it."}
          </Caption>
        </>
      )}
      {transcript.messages.some(({ calls }) => calls.some(({ status }) => status === "running")) && (
        <Caution>
          The agent has a call under way. Stopping it cannot call that back, and it may still go through.
        </Caution>
      )}
      <Group gap={6}>
        <Button {...button("steer")} title="It reads this as soon as its current reply ends">
          Steer now
        </Button>
        <SecondaryButton {...button("follow-up")} title="It reads this when it would otherwise stop">
          Follow up
        </SecondaryButton>
        <Button size="xs" px={6} variant="subtle" color="gray" onClick={() => setModel(model ? undefined : {})}>
          {model ? "Keep model" : "Change model"}
        </Button>
        <Button {...button("stop")} variant="light" color="red" ml="auto" title="The step fails as cancelled">
          Stop
        </Button>
      </Group>
      <Failure error={send.error} />
    </Stack>
  );
}
