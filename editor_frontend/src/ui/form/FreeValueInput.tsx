import { Box, Group, NativeSelect, Stack, Text, TextInput } from "@mantine/core";
import { AddButton, RemoveButton } from "../buttons";
import { FREE_KINDS, freeDraft, freeFault, type FreeDraft, type FreeKind } from "./freeValue";

interface Props {
  label: string;
  draft: FreeDraft;
  onChange: (draft: FreeDraft) => void;
}

/** Builds a value that no field describes: a signal's details, a pretend result. */
export function FreeValueInput({ label, draft, onChange }: Props) {
  const kinds = Object.entries(FREE_KINDS).map(([value, name]) => ({ value, label: name }));
  const setText = (text: string) => onChange({ ...draft, text });
  return (
    <Stack gap={6}>
      <Group gap={6} wrap="nowrap" align="flex-start">
        {!draft.fixedKind && (
          <NativeSelect
            aria-label={`Kind of ${label}`}
            data={kinds}
            value={draft.kind}
            onChange={(event) => onChange({ ...draft, kind: event.currentTarget.value as FreeKind })}
          />
        )}
        {(draft.kind === "text" || draft.kind === "number") && (
          <TextInput
            aria-label={label}
            flex={1}
            value={draft.text}
            error={freeFault(draft)}
            onChange={(event) => setText(event.currentTarget.value)}
          />
        )}
      </Group>
      {(draft.kind === "object" || draft.kind === "list") && <Parts {...{ label, draft, onChange }} />}
    </Stack>
  );
}

function Parts({ label, draft, onChange }: Props) {
  const { parts } = draft;
  const isLaidOut = parts.some((part) => part.title);
  const setParts = (next: FreeDraft["parts"]) => onChange({ ...draft, parts: next });
  return (
    <Stack gap="xs" className={isLaidOut ? undefined : "nested"}>
      {parts.map((part, index) => {
        const change = (next: FreeDraft) => setParts(parts.with(index, next));
        if (part.title) {
          return (
            <div key={index}>
              <Text size="sm" fw={500}>
                {part.title}
              </Text>
              <FreeValueInput label={part.title} draft={part} onChange={change} />
            </div>
          );
        }
        const isTaken = parts.findIndex(({ name }) => name === part.name) < index;
        const partLabel = (draft.kind === "object" && part.name) || `${label} ${index + 1}`;
        return (
          <Group key={index} gap={4} wrap="nowrap" align="flex-start">
            <Box flex={1} miw={0}>
              {draft.kind === "object" && (
                <TextInput
                  aria-label={`Name ${index + 1} in ${label}`}
                  placeholder="Name"
                  mb={6}
                  value={part.name}
                  error={isTaken && "Give each a name of its own."}
                  onChange={(event) => change({ ...part, name: event.currentTarget.value })}
                />
              )}
              <FreeValueInput label={partLabel} draft={part} onChange={change} />
            </Box>
            <RemoveButton label={partLabel} mt={4} onClick={() => setParts(parts.toSpliced(index, 1))} />
          </Group>
        );
      })}
      {!isLaidOut && (
        <AddButton fw={600} onClick={() => setParts([...parts, freeDraft("")])}>
          Add to {label}
        </AddButton>
      )}
    </Stack>
  );
}
