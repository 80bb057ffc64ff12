import { Group, Stack, Text, TextInput } from "@mantine/core";
import { isNumber } from "../api/json";
import { asComparison, asCondition, type Comparison, takesValue, verbsFor, verbWords } from "../flow/conditions";
import type { Condition } from "../flow/model";
import { normalPath } from "../flow/paths";
import { AddButton, QuietButton, RowButton } from "../ui/buttons";
import { type Choice, Choose } from "../ui/Choose";
import { NumberInput } from "../ui/NumberInput";
import { Caption } from "../ui/text";
import { conditionInWords, type Part, partName } from "./wording";

type Joiner = "all" | "any";

/** Undefined for a condition with groups inside it, or one that compares two parts: only a program sets those. */
function takenApart(when: Condition | undefined): { joiner: Joiner; rows: Comparison[] } | undefined {
  const inner = !when ? [] : asComparison(when) ? [when] : (when.all ?? when.any ?? []);
  const rows = inner.map(asComparison).filter((row) => row !== undefined && !row.valuePath) as Comparison[];
  return rows.length === inner.length ? { joiner: rows.length > 1 && when?.any ? "any" : "all", rows } : undefined;
}

export const isComplete = (when: Condition | undefined) =>
  (takenApart(when)?.rows ?? []).every(({ verb, value }) => !takesValue(verb) || (value ?? "") !== "");

const typeOf = (part: Part | undefined, value: Comparison["value"]) =>
  part?.type ?? (typeof value === "string" ? "text" : typeof value === "boolean" ? "boolean" : "number");

function firstComparison(part: Part): Comparison {
  const type = typeOf(part, undefined);
  return { path: part.path, verb: verbsFor(type)[0], value: type === "boolean" ? true : undefined };
}

interface Props {
  when: Condition | undefined;
  parts: Part[];
  onChange: (when: Condition | undefined) => void;
}

export function WhenInput({ when, parts, onChange }: Props) {
  const apart = takenApart(when);
  if (!apart) {
    return (
      <Group gap="xs">
        <Text size="sm">When {when && conditionInWords(when)},</Text>
        <QuietButton onClick={() => onChange(undefined)}>Start this condition anew</QuietButton>
      </Group>
    );
  }
  const { joiner, rows } = apart;
  const store = (next: Comparison[], how = joiner) => {
    const conditions = next.map(asCondition);
    onChange(conditions.length > 1 ? { [how]: conditions } : conditions[0]);
  };
  const likeliest = parts.find(({ type }) => type === "number") ?? parts[0];
  return (
    <Stack gap={6}>
      {!rows.length && <Text size="sm">Every call that changes something</Text>}
      {rows.map((row, index) => (
        <Group key={index} gap="xs" align="flex-start">
          {index ? (
            <Choose<Joiner>
              aria-label="How the conditions are joined"
              value={joiner}
              choices={[
                ["all", "and"],
                ["any", "or"],
              ]}
              onChange={(how) => store(rows, how)}
            />
          ) : (
            <Text size="sm" mt={8}>
              When
            </Text>
          )}
          <ComparisonInput {...{ row, parts }} onChange={(changed) => store(rows.with(index, changed))} />
          <RowButton label="Remove this condition" onClick={() => store(rows.toSpliced(index, 1))} />
        </Group>
      ))}
      {likeliest && (
        <AddButton onClick={() => store([...rows, firstComparison(likeliest)])}>
          {rows.length ? "Another condition" : "Only when…"}
        </AddButton>
      )}
      {rows.length > 0 && (
        <Caption>If a call lacks that value, or it is of another kind, the rule applies too.</Caption>
      )}
    </Stack>
  );
}

function ComparisonInput({
  row,
  parts,
  onChange,
}: {
  row: Comparison;
  parts: Part[];
  onChange: (row: Comparison) => void;
}) {
  const path = normalPath(row.path ?? "");
  const part = parts.find((candidate) => candidate.path === path);
  const type = typeOf(part, row.value);
  const choices = parts.map((candidate): Choice<string> => [candidate.path, candidate.label]);
  // Of a part whose kind nobody knows, only an order says that it is a number.
  const isOrder = !["equals", "not-equals", "contains"].includes(row.verb ?? "");
  const isNumeric = isNumber(row.value) || (part?.type ? type === "number" : isOrder);
  const setValue = (value: Comparison["value"]) => onChange({ ...row, value });
  return (
    <>
      <Choose
        aria-label="Part of the call"
        value={path}
        choices={part ? choices : [[path, partName(path)], ...choices]}
        onChange={(picked) =>
          onChange(firstComparison(parts.find((other) => other.path === picked) ?? { path, label: "", type: null }))
        }
      />
      <Choose
        aria-label="Comparison"
        value={row.verb}
        choices={verbsFor(part?.type ?? "any").map((verb) => [verb, verbWords(verb, type)])}
        onChange={(verb) => onChange({ ...row, verb, value: part?.type ? row.value : undefined })}
      />
      {!takesValue(row.verb) ? null : type === "boolean" ? (
        <Choose<Comparison["value"]>
          aria-label="Value"
          value={row.value}
          choices={[
            [true, "Yes"],
            [false, "No"],
          ]}
          onChange={setValue}
        />
      ) : isNumeric ? (
        <NumberInput
          aria-label="Value"
          w={130}
          value={isNumber(row.value) ? row.value : undefined}
          onChange={setValue}
        />
      ) : (
        <TextInput
          aria-label="Value"
          w={170}
          type={type === "date" ? "date" : "text"}
          value={String(row.value ?? "")}
          onChange={(event) => setValue(event.currentTarget.value)}
        />
      )}
    </>
  );
}
