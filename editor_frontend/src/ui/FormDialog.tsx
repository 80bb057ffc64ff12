import { Button, Group, Modal, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { Failure } from "./States";

interface Props {
  title: string;
  /** The button that does it. */
  action: string;
  danger?: boolean;
  ready?: boolean;
  size?: string;
  mutation: { mutate: () => void; isPending: boolean; error: Error | null };
  onClose: () => void;
  children: ReactNode;
}

/** A dialog that makes one call. It stays open, with what was typed, if the call is refused. */
export function FormDialog({ title, action, danger, ready = true, size, mutation, onClose, children }: Props) {
  return (
    <Modal opened onClose={onClose} title={title} size={size} closeOnClickOutside={false}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation();
          if (ready && !mutation.isPending) mutation.mutate();
        }}
      >
        <Stack>
          {children}
          <Failure error={mutation.error} />
          <Group justify="flex-end" gap="xs">
            <Button variant="default" onClick={onClose}>
              Go back
            </Button>
            <Button type="submit" color={danger ? "red" : undefined} loading={mutation.isPending} disabled={!ready}>
              {action}
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}
