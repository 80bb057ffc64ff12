import { NativeSelect, Table } from "@mantine/core";
import type { Run, RunEvent } from "../api/schema";
import { showCost } from "../flow/format";
import { Section } from "../ui/Page";
import { Conversations } from "./Conversations";

interface Props {
  run: Run;
  events: RunEvent[];
  /** The step that the reader has opened, which may have no agent. */
  opened?: string | null;
  labelOf: (event: RunEvent) => string;
  placeOf: (frame: number) => string;
  onOpen: (event: RunEvent) => void;
}

function spendOf(events: RunEvent[]) {
  const rows = new Map<string, { step: string; member?: string | null; calls: number; cost: number }>();
  for (const { type, step, member, cost } of events) {
    if (type !== "agent-spent" || step == null) continue;
    const key = JSON.stringify([step, member]);
    const row = rows.get(key) ?? { step, member, calls: 0, cost: 0 };
    rows.set(key, { ...row, calls: row.calls + 1, cost: row.cost + Number(cost ?? 0) });
  }
  return [...rows.values()];
}

/** For a run in which an agent has started. It follows the latest one until a step is opened. */
export default function RunConversations({ run, events, opened, labelOf, placeOf, onOpen }: Props) {
  const talk = events.filter((event) => event.transcript != null);
  const steps = new Map(talk.map((event) => [event.step ?? "", event]));
  const step =
    opened != null && steps.has(opened)
      ? opened
      : ((talk.findLast((event) => event.type === "agent-started") ?? talk[0])?.step ?? "");
  const spend = spendOf(events);
  const label = (name: string) => {
    const event = steps.get(name) ?? events.find((other) => other.step === name);
    return event ? labelOf(event) : name;
  };
  return (
    <>
      <Section title={steps.size > 1 ? "Conversations" : `Conversation in “${label(step)}”`} gap="xs">
        {steps.size > 1 && (
          <NativeSelect
            aria-label="Step"
            data={[...steps.keys()].map((name) => ({ value: name, label: label(name) }))}
            value={step}
            onChange={({ currentTarget }) => {
              const start = steps.get(currentTarget.value);
              if (start) onOpen(start);
            }}
          />
        )}
        <Conversations key={step} {...{ run, events, step, placeOf }} />
      </Section>
      {spend.length > 1 && (
        <Section title="What the AI cost">
          <Table fz="sm" horizontalSpacing={4}>
            <Table.Thead>
              <Table.Tr>
                <Table.Th>Step</Table.Th>
                <Table.Th ta="right">Replies</Table.Th>
                <Table.Th ta="right">Cost</Table.Th>
              </Table.Tr>
            </Table.Thead>
            <Table.Tbody>
              {spend.map((row, index) => (
                <Table.Tr key={index}>
                  <Table.Td>{[label(row.step), row.member].filter(Boolean).join(" › ")}</Table.Td>
                  <Table.Td ta="right">{row.calls}</Table.Td>
                  <Table.Td ta="right">{showCost(row.cost)}</Table.Td>
                </Table.Tr>
              ))}
            </Table.Tbody>
          </Table>
        </Section>
      )}
    </>
  );
}
