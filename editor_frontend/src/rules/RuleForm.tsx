import { Group, MultiSelect, Paper, Stack, Text, TextInput } from "@mantine/core";
import { useDirectory } from "../api/people";
import { humanize } from "../flow/format";
import { normalPath } from "../flow/paths";
import { RemoveButton } from "../ui/buttons";
import { type Choice, Choose } from "../ui/Choose";
import { nameOf } from "../ui/names";
import { WhenInput } from "./WhenInput";
import { MANAGER, type Part, partName, type Rule } from "./wording";

const COUNTS = [1, 2, 3, 4, 5].map((count): Choice<number> => [count, count > 1 ? `${count} people` : "1 person"]);

interface Props {
  rule: Rule;
  parts: Part[];
  onChange: (rule: Rule) => void;
  onRemove: () => void;
}

/** One rule, as a sentence with gaps to fill. */
export function RuleForm({ rule, parts, onChange, onRemove }: Props) {
  const count = Number(rule.count ?? 1);
  const shown = (rule.shown ?? []).map(normalPath);
  const labels = new Map([
    ...shown.map((path) => [path, partName(path)] as const),
    ...parts.map(({ path, label }) => [path, label] as const),
  ]);
  return (
    <Paper component="section" aria-label={rule.name || "New rule"} withBorder p="sm">
      <Stack gap="xs">
        <Group gap="xs" wrap="nowrap" align="flex-start">
          <TextInput
            label="Name of the rule"
            placeholder="Such as “Finance over 500”"
            flex={1}
            maxLength={200}
            value={rule.name}
            onChange={(event) => onChange({ ...rule, name: event.currentTarget.value })}
          />
          <RemoveButton label={rule.name || "this rule"} onClick={onRemove} />
        </Group>
        <WhenInput when={rule.when} parts={parts} onChange={(when) => onChange({ ...rule, when })} />
        <Group gap="xs">
          <Text size="sm">{rule.when ? "the call must" : "must"} be approved by</Text>
          <Choose
            aria-label="How many people"
            value={count}
            choices={count > COUNTS.length ? [...COUNTS, [count, `${count} people`]] : COUNTS}
            onChange={(picked) => onChange({ ...rule, count: picked })}
          />
          <Text size="sm">from</Text>
          <ApproversInput approvers={rule.approvers} onChange={(approvers) => onChange({ ...rule, approvers })} />
        </Group>
        <Group gap="xs">
          <Text size="sm">on a card that shows</Text>
          <MultiSelect
            aria-label="What the card must show"
            flex="1 1 220px"
            placeholder={shown.length ? undefined : "Anything. Better choose the amount and who gets it"}
            searchable
            hidePickedOptions
            nothingFoundMessage="No call is known to have that"
            data={[...labels].map(([value, label]) => ({ value, label }))}
            value={shown}
            onChange={(paths) => onChange({ ...rule, shown: paths })}
          />
        </Group>
      </Stack>
    </Paper>
  );
}

type Approvers = Rule["approvers"];

function ApproversInput({ approvers, onChange }: { approvers: Approvers; onChange: (approvers: Approvers) => void }) {
  const directory = useDirectory().data;
  const [users, groups] = [approvers?.users ?? [], approvers?.groups ?? []];
  const items = (tag: string, names: string[]) =>
    [...new Set(names)].map((name) => ({ value: tag + name, label: tag === "u" ? nameOf(name) : name }));
  const value = [...items("g", groups), ...items("u", users)].map((item) => item.value);
  if (approvers?.manager) value.push("m");
  const pick = (picked: string[]) => {
    const tagged = (tag: string) => picked.filter((item) => item.startsWith(tag)).map((item) => item.slice(1));
    onChange(picked.length ? { groups: tagged("g"), users: tagged("u"), manager: picked.includes("m") } : undefined);
  };
  return (
    <MultiSelect
      aria-label="Who may approve"
      flex="1 1 220px"
      placeholder={value.length ? undefined : "Any reviewer"}
      searchable
      hidePickedOptions
      selectFirstOptionOnChange
      limit={50}
      data={[
        { value: "m", label: humanize(MANAGER) },
        { group: "Groups", items: items("g", [...(directory?.groups ?? []), ...groups]) },
        { group: "People", items: items("u", [...(directory?.people ?? []), ...users]) },
      ]}
      value={value}
      onChange={pick}
    />
  );
}
