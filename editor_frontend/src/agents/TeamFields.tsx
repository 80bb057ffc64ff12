import { Checkbox, Group, Paper, SimpleGrid, Stack, Textarea, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Trash2 } from "lucide-react";
import { isObject, type Json, type JsonObject } from "../api/json";
import { AddButton, MoveButtons, RowButton } from "../ui/buttons";
import { CostInput, NumberInput } from "../ui/NumberInput";
import { Choose } from "../ui/Choose";
import { Section } from "../ui/Page";
import type { Binding } from "../models/binding";
import { ToolsInput } from "../models/inputs";
import { Subheading } from "../ui/text";
import { publishedQuery } from "./kinds";
import { PublishedPicker } from "./PublishedPicker";

const MINUTE_MS = 60_000;

export function TeamFields({ form }: { form: Binding }) {
  const members = form.listOf("members") ?? [];
  const names = members.flatMap((_, index) => form.item("members", index).textOf("name") ?? []);
  const isLed = form.textOf("process") === "manager-led";
  const budget = form.part("budget");
  const time = budget.number("maxWallClockMs");
  return (
    <>
      <Section title="How it works" gap="sm">
        <TextInput label="Name" {...form.text("name")} />
        <Choose
          label="Who works when"
          choices={[
            ["sequential", "One after another, each on the result before"],
            ["manager-led", "A manager hands out the work"],
          ]}
          {...form.choice("process")}
          onChange={(process) => form.set({ process, manager: process === "manager-led" ? names[0] : undefined })}
        />
        {(isLed || form.textOf("manager") !== undefined) && (
          <Choose
            label="Manager"
            description="A member can use only the tools that its manager has too."
            choices={names.map((name) => [name, name])}
            {...form.choice("manager")}
          />
        )}
      </Section>
      <Section title="Members" gap="sm">
        {members.map((_, index) => (
          <Member key={index} team={form} members={members} index={index} />
        ))}
        <AddButton onClick={() => form.set({ members: [...members, {}] })}>Add a member</AddButton>
      </Section>
      <Section title="Limits for one task">
        <SimpleGrid cols={{ base: 1, sm: 2 }} verticalSpacing="sm">
          <NumberInput label="Most steps" {...budget.number("maxSteps")} />
          <CostInput label="Most cost" placeholder="No limit" {...budget.number("maxCostMinorUnits")} />
          <NumberInput
            label="Most minutes"
            placeholder="No limit"
            error={time.error}
            value={time.value && Number(time.value) / MINUTE_MS}
            onChange={(minutes) => time.onChange(minutes && Math.round(Number(minutes) * MINUTE_MS))}
          />
          {isLed && (
            <NumberInput label="Times work may be passed on" placeholder="3" {...form.number("maxDelegationDepth")} />
          )}
        </SimpleGrid>
        <TextInput mt="sm" label="Description for other authors" {...form.text("description")} />
      </Section>
    </>
  );
}

function Member({ team, members, index }: { team: Binding; members: Json[]; index: number }) {
  const form = team.item("members", index);
  const agents = useQuery(publishedQuery("agent")).data;
  const agentOf = (id: string | undefined) => agents?.find((agent) => agent.id === id);
  const agent = agentOf(form.textOf("agentId"));
  const its = isObject(agent?.published) && agent.published.tools;
  const tools = Array.isArray(its) ? its.filter((name) => typeof name === "string") : [];
  const [name, isNarrowed] = [form.textOf("name"), form.listOf("tools") !== undefined];

  /** The manager is known by name, so follows a renaming. */
  const change = (values: JsonObject & { name: string }) =>
    team.set({
      members: members.with(index, { ...(isObject(members[index]) ? members[index] : {}), ...values }),
      ...(name !== undefined && team.textOf("manager") === name && { manager: values.name }),
    });
  const swap = (other: number) =>
    team.set({ members: members.with(index, members[other] ?? {}).with(other, members[index] ?? {}) });
  return (
    <Paper withBorder p="sm" role="group" aria-label={`Member ${index + 1}`}>
      <Group gap={0}>
        <Subheading flex={1}>Member {index + 1}</Subheading>
        {members.length > 1 && (
          <>
            <MoveButtons up="Move up" down="Move down" index={index} count={members.length} onSwap={swap} />
            <RowButton
              icon={Trash2}
              label="Remove this member"
              onClick={() => team.set({ members: members.toSpliced(index, 1) })}
            />
          </>
        )}
      </Group>
      <Stack gap="sm" mt={4}>
        <SimpleGrid cols={{ base: 1, sm: 3 }} verticalSpacing="sm">
          <PublishedPicker
            kind="agent"
            label="Agent"
            {...form.choice("agentId")}
            onChange={(agentId) =>
              change({ agentId, name: name && name !== agent?.name ? name : (agentOf(agentId)?.name ?? "") })
            }
          />
          <TextInput
            label="Name in the team"
            {...form.text("name")}
            onChange={(event) => change({ name: event.currentTarget.value })}
          />
          <NumberInput label="Most steps of its own" placeholder="No limit" {...form.number("maxSteps")} />
        </SimpleGrid>
        <Textarea label="Extra instructions" minRows={1} {...form.text("instructions")} />
        {(tools.length > 0 || isNarrowed) && (
          <Checkbox
            label="It may use all its agent's tools"
            checked={!isNarrowed}
            onChange={() => form.set({ tools: isNarrowed ? undefined : [] })}
          />
        )}
        {isNarrowed && (
          <ToolsInput
            label="Only these tools"
            among={tools}
            {...form.names("tools")}
            onChange={(only) => form.set({ tools: only })}
          />
        )}
      </Stack>
    </Paper>
  );
}
