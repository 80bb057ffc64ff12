import { Alert, Button, Group, Paper, Stack, Text } from "@mantine/core";
import { useState } from "react";
import { own } from "../api/json";
import { type DataTable, columnNamed } from "../api/tables";
import { labelOf, plural } from "../flow/format";
import { SecondaryButton, SmallButton } from "../ui/buttons";
import { Confirm } from "../ui/FormDialog";
import { Failure } from "../ui/States";
import { ValueView } from "../ui/ValueView";
import { type Draft, clashesWith, keepingMine, takingTheirs, valuesOf } from "./drafts";
import type { Drafts } from "./useDrafts";
import { rowName } from "./wording";

interface Props {
  table: DataTable;
  edits: Drafts;
}

/** Shows both sides of an edit that someone else got in before, and lets the typist choose. */
export function Clash({ table, edits, draft }: Props & { draft: Draft }) {
  const { theirs } = draft;
  if (theirs === undefined) return null;
  const name = rowName(table, draft.base?.values ?? {});
  return (
    <Alert color="yellow" title={`Nothing was saved: “${name}” was ${theirs ? "changed" : "deleted"} in the meantime`}>
      <Stack gap="xs">
        {theirs &&
          clashesWith(draft, theirs).map((column) => {
            const field = columnNamed(table, column) ?? { name: column, type: null };
            return (
              <div key={column}>
                {labelOf(field)} is now <ValueView value={own(theirs.values, column)} field={field} />. You typed{" "}
                <ValueView value={own(draft.typed, column)} field={field} />.
              </div>
            );
          })}
        <Group gap="xs">
          <SmallButton onClick={() => edits.update([keepingMine(draft)])}>
            {theirs ? "Keep what I typed" : "Add it again"}
          </SmallButton>
          <SmallButton onClick={() => edits.update([takingTheirs(draft)])}>
            {theirs ? "Keep it as it is now" : "Leave it deleted"}
          </SmallButton>
        </Group>
      </Stack>
    </Alert>
  );
}

export function UnsavedBar({ table, edits, onOpen }: Props & { onOpen: (draft: Draft) => void }) {
  const { drafts, save, refusal } = edits;
  const [isDiscarding, setDiscarding] = useState(false);
  if (!drafts.length) return null;
  const refused = drafts.find(({ id }) => id === refusal?.draftId);
  return (
    <Paper withBorder shadow="md" p="sm" pos="sticky" bottom={12} component="section" aria-label="Unsaved changes">
      <Stack gap="xs">
        {drafts.map((draft) => (
          <Clash key={draft.id} {...{ table, edits, draft }} />
        ))}
        {refused ? (
          <Alert color="red" title={`Nothing was saved. Check ${rowName(table, valuesOf(refused))}`}>
            <Group gap="xs" justify="space-between">
              {refusal?.message}
              <SmallButton onClick={() => onOpen(refused)}>Open the row</SmallButton>
            </Group>
          </Alert>
        ) : (
          <Failure error={save.error} whenBack="What you typed is still here. Save again." />
        )}
        <Group gap="xs">
          <Text size="sm" fw={600} flex={1} role="status">
            {plural(drafts.length, "row")} not saved yet
          </Text>
          <SecondaryButton onClick={() => setDiscarding(true)}>Discard</SecondaryButton>
          <Button
            loading={save.isPending}
            disabled={drafts.some(({ theirs }) => theirs !== undefined)}
            onClick={() => save.mutate(drafts)}
          >
            Save
          </Button>
        </Group>
      </Stack>
      {isDiscarding && (
        <Confirm
          title="Discard your changes?"
          action="Discard them"
          call={() => Promise.resolve(edits.discard())}
          onClose={() => setDiscarding(false)}
        >
          What you typed in {plural(drafts.length, "row")} is dropped. The table stays as it is saved.
        </Confirm>
      )}
    </Paper>
  );
}
