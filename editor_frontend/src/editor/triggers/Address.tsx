import { Group, TextInput } from "@mantine/core";
import { CopyValue } from "../../ui/buttons";

export function Address({ label, url }: { label: string; url: string }) {
  return (
    <Group gap={6} wrap="nowrap">
      <TextInput
        aria-label={label}
        size="xs"
        flex={1}
        readOnly
        value={url}
        onFocus={(event) => event.target.select()}
      />
      <CopyValue value={url} />
    </Group>
  );
}
