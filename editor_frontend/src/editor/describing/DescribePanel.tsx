import { Alert, Button, Group, Paper, Stack, Textarea } from "@mantine/core";
import { useInputState, useLocalStorage } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { Sparkles } from "lucide-react";
import { type ReactNode } from "react";
import { bind } from "../../models/binding";
import { ModelInputs, useModelConnections } from "../../models/inputs";
import { api } from "../../api/client";
import type { Json, JsonObject } from "../../api/json";
import type { Schemas } from "../../api/schema";
import { plural, showCost } from "../../flow/format";
import { CallButton, SecondaryButton } from "../../ui/buttons";
import { Sentences } from "../../ui/Sentences";
import { Failure, Pending } from "../../ui/States";
import { Changes } from "../../changes/Changes";
import { type ShowComparison, useComparison } from "../../changes/comparison";
import { Caption, Intro, Note } from "../../ui/text";

type Proposal = Schemas["FlowProposal"];

interface Props {
  definition: Json;
  onShow: ShowComparison;
  onAccept: (definition: Json) => void;
}

export function DescribePanel({ definition, onShow, onAccept }: Props) {
  const [description, setDescription] = useInputState("");
  const [chosen, choose] = useLocalStorage<JsonObject>({ key: "flowstudio.drafting-model", defaultValue: {} });
  const connections = useModelConnections();
  const connection = connections?.find((name) => name === chosen.connection) ?? connections?.[0];
  const form = bind({ ...chosen, connection: connection ?? null }, [], choose);
  const model = form.textOf("model");
  const draft = useMutation({
    mutationFn: () => api.post<Proposal>("flow-proposals/", { description, definition, connection, model }),
  });
  const proposal = draft.data;
  return (
    <Stack p="md" gap="sm" component="section" aria-label="Describe it in words">
      <Intro title="Describe it in words">
        A model is shown this flow and proposes a new one. Nothing changes unless you accept it.
      </Intro>
      <Textarea
        label="What should happen?"
        placeholder="Claims over 500 go to the manager. If nobody answers in two days, ask finance."
        autoFocus
        minRows={4}
        maxRows={14}
        maxLength={20_000}
        readOnly={!!proposal || draft.isPending}
        value={description}
        onChange={setDescription}
      />
      {proposal ? (
        <Proposed {...{ definition, proposal, onShow }}>
          <SecondaryButton onClick={draft.reset}>Discard</SecondaryButton>
          <Button
            onClick={() => {
              onAccept(proposal.definition);
              setDescription("");
              draft.reset();
            }}
          >
            Accept
          </Button>
        </Proposed>
      ) : (
        <>
          <ModelInputs form={form} />
          <CallButton
            leftSection={<Sparkles size={16} />}
            disabled={!description.trim() || !connection || !model}
            mutation={draft}
          >
            Propose a flow
          </CallButton>
          <Note role="status">{draft.isPending && "Drafting and checking. This can take a few minutes."}</Note>
          <Failure error={draft.error} />
        </>
      )}
    </Stack>
  );
}

function Proposed({
  definition,
  proposal,
  onShow,
  children,
}: Omit<Props, "onAccept"> & { proposal: Proposal; children: ReactNode }) {
  const query = useComparison(definition, proposal.definition, onShow);
  const { faults, modelCalls, costMinorUnits, priceKnown } = proposal;
  const hasErrors = faults.some((fault) => fault.severity === "error");
  return (
    <Paper withBorder p="sm" component="section" aria-label="Proposal">
      <Stack gap="sm">
        {query.data ? <Changes comparison={query.data} /> : <Pending query={query} />}
        {faults.length > 0 && (
          <Alert
            color={hasErrors ? "red" : "yellow"}
            p="xs"
            title={hasErrors ? "You would still have to fix" : "Worth a look"}
          >
            <Sentences sentences={faults.slice(0, 10).map(({ message }) => message)} spacing={0} />
          </Alert>
        )}
        <Caption>
          It took {plural(modelCalls, "try", "tries")}
          {priceKnown ? ` and cost ${showCost(costMinorUnits)}.` : ". The price of this model is not known."} Accepting
          saves nothing, and can be undone.
        </Caption>
        <Group gap="xs" justify="flex-end">
          {children}
        </Group>
      </Stack>
    </Paper>
  );
}
