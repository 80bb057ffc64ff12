import { Checkbox, Group, Input, MultiSelect, SimpleGrid, Stack, Textarea, TextInput } from "@mantine/core";
import { useDirectory } from "../api/people";
import { useToolsByName } from "../tools/queries";
import { CostInput, NumberInput } from "../ui/NumberInput";
import { Choose } from "../ui/Choose";
import { Section } from "../ui/Page";
import type { Binding } from "../models/binding";
import { DELEGATE, ModelInputs, ThinkingInputs, ToolsInput } from "../models/inputs";
import { personOptions } from "../ui/names";

const MANAGER = "$run.startedBy.manager";

function Approvers({ form }: { form: Binding }) {
  const directory = useDirectory().data;
  const from = form.choice("from");
  const picker = (key: "users" | "groups", known: string[] = []) => {
    const names = form.names(key);
    const all = new Set([...known, ...names.value]);
    return { searchable: true, limit: 50, data: key === "users" ? personOptions(all) : [...all], ...names };
  };
  return (
    <Input.Wrapper
      label="Who is asked"
      labelElement="div"
      description="With nobody named, any reviewer. Whoever started the run or steered its agents may not approve, except in Try it."
    >
      <Stack gap="xs" mt={6} className="nested">
        <MultiSelect label="Groups" {...picker("groups", directory?.groups)} />
        <MultiSelect label="People" {...picker("users", directory?.people)} />
        <Checkbox
          label="The manager of whoever started the run"
          checked={from.value === MANAGER}
          error={from.error}
          onChange={(event) => from.onChange(event.currentTarget.checked ? MANAGER : undefined)}
        />
      </Stack>
    </Input.Wrapper>
  );
}

export function AgentFields({ form }: { form: Binding }) {
  const [tools, approved, prices] = [form.names("tools"), form.names("needsApproval"), form.part("prices")];
  const known = useToolsByName();
  const setTools = (next: string[]) => {
    // A model can be talked into using any tool, so one that does more than compute starts by asking.
    const kept = next.filter((name) =>
      tools.value.includes(name) ? approved.value.includes(name) : name !== DELEGATE && !known.get(name)?.pure,
    );
    form.set({ tools: next.length ? next : undefined, needsApproval: kept.length ? kept : undefined });
  };
  const queue = form.choice("queueMode");
  return (
    <>
      <Section title="Its job" gap="sm">
        <TextInput label="Name" {...form.text("name")} />
        <Textarea
          label="Instructions"
          description="Brief it as you would a new colleague. Each step adds its own task."
          minRows={5}
          maxRows={24}
          {...form.text("instructions")}
        />
        <ModelInputs form={form} />
      </Section>
      <Section title="What it may use" gap="sm">
        <ToolsInput label="Tools" description="It can use no others." {...tools} onChange={setTools} />
        {tools.value.length + approved.value.length > 0 && (
          <ToolsInput
            label="Ask a person first for"
            description="A reviewer sees exactly what would be sent, and may refuse."
            among={tools.value.filter((name) => name !== DELEGATE)}
            {...approved}
          />
        )}
        {approved.value.length > 0 && <Approvers form={form.part("approvers")} />}
        <Checkbox.Group label="Files that its model can read" {...form.names("accepts")}>
          <Group mt={6}>
            <Checkbox value="image" label="Images" />
            <Checkbox value="pdf" label="PDF documents" />
          </Group>
        </Checkbox.Group>
      </Section>
      <Section title="Fine tuning">
        <SimpleGrid cols={{ base: 1, sm: 2 }} verticalSpacing="sm">
          <ThinkingInputs form={form} usual="As usual" />
          <NumberInput label="Most replies for one task" placeholder="20" {...form.number("maxTurns")} />
          <Choose
            label="It takes waiting messages"
            choices={[
              ["one-at-a-time", "One at a time"],
              ["all", "All at once"],
            ]}
            {...queue}
            value={queue.value ?? "one-at-a-time"}
          />
          <CostInput
            label="Price of a million tokens read"
            placeholder="The provider's list price"
            {...prices.number("inputPerMillion")}
          />
          <CostInput
            label="Price of a million tokens written"
            placeholder="The provider's list price"
            {...prices.number("outputPerMillion")}
          />
        </SimpleGrid>
        <TextInput mt="sm" label="Description for other authors" {...form.text("description")} />
      </Section>
    </>
  );
}
