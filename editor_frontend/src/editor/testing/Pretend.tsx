import { Box, Button, Group, Paper, Stack, Title } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Json } from "../../api/json";
import type { Fault, Field } from "../../api/language";
import type { RunEvent, WaitingAt } from "../../api/schema";
import { type DataTable, allTablesQuery } from "../../api/tables";
import { useTool } from "../../tools/queries";
import type { Field as Draft, Flow, Step } from "../../flow/model";
import { partsRead, type PartRead } from "../../flow/partsRead";
import { findStep } from "../../flow/places";
import { schemaShape } from "../../flow/schemas";
import { AnswerForm } from "../../inbox/AnswerForm";
import { Reads } from "../../inbox/CardParts";
import { stepLabel } from "../../runs/outline";
import { resultDraft } from "../../runs/resultDraft";
import { freeValue } from "../../ui/form/freeValue";
import { FreeValueInput } from "../../ui/form/FreeValueInput";
import { QuietButton } from "../../ui/buttons";
import { Loading } from "../../ui/States";
import { Caption } from "../../ui/text";
import { ValueView } from "../../ui/ValueView";
import { withPretendVotes } from "./facts";
import { fieldsForTest, withNumbers, type ScriptedResult } from "./walk";

interface Props {
  flow: Flow;
  at: WaitingAt;
  events: RunEvent[];
  busy: boolean;
  onPretend: (scripted: ScriptedResult) => void;
}

const WOULD: Record<WaitingAt["kind"], string> = {
  checkpoint: "Here a person would be asked. Answer for them.",
  tool: "Here something would be sent outside. Say what comes back.",
  agent: "Here an AI agent would be asked. Answer for it.",
  team: "Here an AI team would be asked. Answer for it.",
  when: "Here an AI agent would decide. Answer for it.",
  signal: "Here the run would wait for a signal. Say what comes with it.",
  subflow: "Here another flow would run. Say what it gives back.",
};

const VERDICT: Field[] = [
  { name: "approved", type: "boolean" },
  { name: "remarks", type: "list", items: { type: "text", label: "Remark" }, required: false, default: [] },
];

/** The form by which a person or a model answers. Undefined where any value may come back. */
function askedAt(at: WaitingAt, step: Step | undefined, tables: DataTable[] | undefined) {
  if (at.kind === "checkpoint") return { ...at, fields: at.fields && fieldsForTest(at.fields as Draft[], tables) };
  if (at.kind === "when") return { options: [true, false] };
  if (at.kind === "agent") return { fields: step?.verdict ? VERDICT : (step?.output as Field[] | undefined) };
  return at.kind === "team" ? {} : undefined;
}

/** Asks for a pretend result where the flow would reach outside. */
export function Pretend({ flow, at, events, busy, onPretend }: Props) {
  const own = at.flowId === flow.id ? flow : undefined;
  const step = own && findStep(own, at.step);
  const asked = askedAt(at, step, useQuery(allTablesQuery).data);
  const { data: tool, isLoading } = useTool(step?.tool);
  const [faults, setFaults] = useState<Fault[]>([]);
  const answer = (value: Json) => {
    const found: Fault[] = [];
    const fields = asked && "fields" in asked && asked.fields;
    const read = fields && value !== null ? withNumbers({ type: "object", fields }, value, found) : value;
    setFaults(found);
    if (!found.length) onPretend({ value: read });
  };
  return (
    <Paper withBorder p="sm" component="section" aria-label="Pretend result">
      <Stack gap="sm">
        <div>
          <Title order={3} fz="sm">
            {stepLabel(own, at.step)}
          </Title>
          <Caption>{WOULD[at.kind]}</Caption>
        </div>
        {at.reads && <Reads card={{ reads: withPretendVotes(at.reads, own, events), files: [] }} />}
        {(at.question ?? at.prompt ?? at.input) != null && (
          <Box fz="sm" className="nested">
            <ValueView value={at.question ?? at.prompt ?? at.input} field={schemaShape(tool?.inputSchema)} />
          </Box>
        )}
        {asked ? (
          <AnswerForm asked={asked} onAnswer={answer} faults={faults} disabled={busy} />
        ) : isLoading ? (
          <Loading />
        ) : (
          <ResultForm
            schema={tool?.outputSchema}
            read={own && step ? partsRead(own, step) : []}
            busy={busy}
            onResult={answer}
          />
        )}
        <Group gap={4}>
          {at.kind !== "checkpoint" && at.kind !== "signal" && (
            <QuietButton
              color="red"
              disabled={busy}
              onClick={() => onPretend({ error: "This was a pretend failure." })}
            >
              Pretend it fails
            </QuietButton>
          )}
          {at.sendBack && (
            <QuietButton color="gray" disabled={busy} onClick={() => onPretend({ sendBack: "Please correct this." })}>
              Send it back
            </QuietButton>
          )}
          {at.canTimeOut && (
            <QuietButton color="gray" disabled={busy} onClick={() => onPretend({ timeout: true })}>
              No answer in time
            </QuietButton>
          )}
        </Group>
      </Stack>
    </Paper>
  );
}

interface ResultFormProps {
  schema: Json | undefined;
  read: PartRead[];
  busy: boolean;
  onResult: (value: Json) => void;
}

function ResultForm({ schema, read, busy, onResult }: ResultFormProps) {
  const [draft, setDraft] = useState(() => resultDraft(schema, read));
  const value = freeValue(draft);
  return (
    <>
      <FreeValueInput label="the result" draft={draft} onChange={setDraft} />
      <Button disabled={busy || value === undefined} onClick={() => onResult(value ?? null)}>
        Go on with this result
      </Button>
    </>
  );
}
