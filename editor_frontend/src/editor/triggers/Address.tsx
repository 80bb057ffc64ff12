import { Button, CopyButton, Group, TextInput } from "@mantine/core";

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
      {isSecureContext && (
        <CopyButton value={url}>
          {({ copied, copy }) => (
            <Button size="xs" variant="default" onClick={copy}>
              {copied ? "Copied" : "Copy"}
            </Button>
          )}
        </CopyButton>
      )}
    </Group>
  );
}
