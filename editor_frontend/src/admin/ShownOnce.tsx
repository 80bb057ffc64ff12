import { Alert, Button, Code, Group, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { Dialog } from "../ui/FormDialog";
import { CopyValue } from "../ui/buttons";

/** A secret that the server will not give again. */
export function ShownOnce({ value }: { value: string }) {
  return (
    <Alert color="teal" title="Copy it now. It is not shown again.">
      <Group gap="xs">
        <Code style={{ overflowWrap: "anywhere", userSelect: "all", whiteSpace: "pre-line" }}>{value}</Code>
        <CopyValue value={value} />
      </Group>
    </Alert>
  );
}

interface Props {
  title: string;
  value: string;
  onClose: () => void;
  children: ReactNode;
}

export function SecretDialog({ title, value, onClose, children }: Props) {
  return (
    <Dialog onClose={onClose} title={title} size="lg" closeOnClickOutside={false}>
      <Text size="sm">{children}</Text>
      <ShownOnce value={value} />
      <Button ml="auto" onClick={onClose} data-autofocus>
        Done
      </Button>
    </Dialog>
  );
}
