import { Button, Popover, Stack, TextInput } from "@mantine/core";
import { ChevronDown } from "lucide-react";
import { memo, useState } from "react";
import { SecondaryButton } from "../../ui/buttons";

export const SaveButton = memo(function SaveButton({
  isSaving,
  onSave,
}: {
  isSaving: boolean;
  onSave: (note?: string) => void;
}) {
  const [note, setNote] = useState<string>();
  const isOpen = note !== undefined;
  return (
    <Button.Group>
      <SecondaryButton loading={isSaving} onClick={() => onSave()}>
        Save
      </SecondaryButton>
      <Popover
        opened={isOpen}
        onDismiss={() => setNote(undefined)}
        trapFocus
        returnFocus
        position="bottom-end"
        width={320}
        shadow="md"
      >
        <Popover.Target>
          <SecondaryButton
            px={8}
            aria-label="Save with a note"
            title="Save with a note"
            onClick={() => setNote(isOpen ? undefined : "")}
          >
            <ChevronDown size={16} />
          </SecondaryButton>
        </Popover.Target>
        <Popover.Dropdown>
          <Stack
            component="form"
            gap="xs"
            onSubmit={(event) => {
              event.preventDefault();
              onSave(note?.trim());
              setNote(undefined);
            }}
          >
            <TextInput
              label="What changed, and why?"
              maxLength={500}
              value={note ?? ""}
              onChange={(event) => setNote(event.currentTarget.value)}
            />
            <Button type="submit">Save with this note</Button>
          </Stack>
        </Popover.Dropdown>
      </Popover>
    </Button.Group>
  );
});
