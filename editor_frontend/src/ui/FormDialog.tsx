import { Button, Group, Modal, Stack, Text, type ModalProps } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode, SyntheticEvent } from "react";
import { notifyDone } from "./notify";
import { SecondaryButton } from "./buttons";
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

/** It is open for as long as it is rendered. */
export function Dialog({ children, ...modal }: Omit<ModalProps, "opened">) {
  return (
    <Modal opened {...modal}>
      <Stack>{children}</Stack>
    </Modal>
  );
}

/** A form's handler that keeps the page, and any form around a dialog, from being submitted too. */
export const submitting = (send: () => unknown) => (event: SyntheticEvent) => {
  event.preventDefault();
  event.stopPropagation();
  send();
};

/** A dialog that makes one call. It stays open, with what was typed, if the call is refused. */
export function FormDialog({ title, action, danger, ready = true, size, mutation, onClose, children }: Props) {
  return (
    <Modal opened onClose={onClose} title={title} size={size} closeOnClickOutside={false}>
      <form onSubmit={submitting(() => ready && !mutation.isPending && mutation.mutate())}>
        <Stack>
          {children}
          <Failure error={mutation.error} />
          <Group justify="flex-end" gap="xs">
            <SecondaryButton onClick={onClose}>Go back</SecondaryButton>
            <Button type="submit" color={danger ? "red" : undefined} loading={mutation.isPending} disabled={!ready}>
              {action}
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}

export interface ActionProps extends Omit<Props, "mutation"> {
  call: () => Promise<unknown>;
  /** The notification that says it worked. */
  done?: string;
}

/** A `FormDialog` that closes once its call has worked, for callers that need neither the reply nor the error. */
export function ActionDialog({ call, done, ...dialog }: ActionProps) {
  const mutation = useMutation({
    mutationFn: call,
    onSuccess: () => {
      if (done) notifyDone(done);
      dialog.onClose();
    },
    gcTime: 0, // the call may hold a password
  });
  return <FormDialog {...dialog} mutation={mutation} />;
}

/** Asks before something that cannot be taken back. */
export function Confirm({ children, ...dialog }: ActionProps) {
  return (
    <ActionDialog danger {...dialog}>
      <Text size="sm">{children}</Text>
    </ActionDialog>
  );
}
