import { Box, Paper, Radio, Stack, Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useLocation } from "wouter";
import { api } from "../api/client";
import type { Run } from "../api/schema";
import { useTool } from "../tools/queries";
import { partsRead } from "../flow/partsRead";
import { findStep } from "../flow/places";
import { schemaShape } from "../flow/schemas";
import { freeValue, type FreeDraft } from "../ui/form/freeValue";
import { FreeValueInput } from "../ui/form/FreeValueInput";
import { FormDialog } from "../ui/FormDialog";
import { Unfolded } from "../ui/useFirst";
import { ValueView } from "../ui/ValueView";
import { resultDraft } from "./resultDraft";
import { flowVersionQuery } from "./useDefinitions";

/** Send the call again, or take this as its result. Nothing is chosen beforehand: either may cost money. */
type Choice = "send" | FreeDraft | undefined;

function decisionOf(choice: Choice) {
  if (choice === "send") return { send: true };
  const result = choice && freeValue(choice);
  return result === undefined ? undefined : { result };
}

export function RetryDialog({ run, onClose }: { run: Run; onClose: () => void }) {
  const [, navigate] = useLocation();
  const [choices, setChoices] = useState<Record<string, Choice>>({});
  const decisions = run.inDoubt.map(({ id }) => [id, decisionOf(choices[id])] as const);
  const retry = useMutation({
    mutationFn: () => api.post<Run>(`runs/${run.id}/retry/`, { decisions: Object.fromEntries(decisions) }),
    onSuccess: ({ id }) => navigate(`/runs/${id}/`),
  });
  return (
    <FormDialog
      title="Retry from here"
      action="Retry"
      size="lg"
      ready={decisions.every(([, decision]) => decision)}
      mutation={retry}
      onClose={onClose}
    >
      <Text size="sm">
        A new run goes on from the step that failed, on the same version. Nothing that succeeded is done again.
      </Text>
      {run.inDoubt.map((call) => (
        <Doubt
          key={call.id}
          run={run}
          call={call}
          choice={choices[call.id]}
          onChoose={(choice) => setChoices({ ...choices, [call.id]: choice })}
        />
      ))}
    </FormDialog>
  );
}

interface DoubtProps {
  run: Run;
  call: Run["inDoubt"][number];
  choice: Choice;
  onChoose: (choice: Choice) => void;
}

function Doubt({ run, call, choice, onChoose }: DoubtProps) {
  const flow = useQuery(flowVersionQuery(run.flowId, run.flowVersion)).data?.flow;
  const step = flow && findStep(flow, call.step);
  const tool = useTool(step?.tool).data;
  const blank = () => resultDraft(tool?.outputSchema, flow && step ? partsRead(flow, step) : []);
  return (
    <Paper withBorder p="sm">
      <Radio.Group
        label={`Did “${call.label}” happen?`}
        description={`${
          call.held
            ? "It may have been sent after the backup was taken."
            : "This was sent, but nobody knows whether it went through."
        } Check with the service before you choose.`}
        value={typeof choice === "object" ? "happened" : (choice ?? null)}
        onChange={(value) => onChoose(value === "send" ? "send" : blank())}
      >
        <Box fz="sm" my="xs">
          <Unfolded value={Infinity}>
            <ValueView value={call.input} field={schemaShape(tool?.inputSchema)} />
          </Unfolded>
        </Box>
        <Stack gap="xs">
          <Radio value="happened" label="It happened. Do not send it again." />
          <Radio value="send" label="It did not happen. Send it again." />
        </Stack>
      </Radio.Group>
      {typeof choice === "object" && (
        <Box mt="sm">
          <Text size="sm" mb={4}>
            What it answered, if later steps need that
          </Text>
          <FreeValueInput label="the result" draft={choice} onChange={onChoose} />
        </Box>
      )}
    </Paper>
  );
}
