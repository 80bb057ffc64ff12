import { Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { FormDialog } from "../ui/FormDialog";

interface Props {
  title: string;
  action: string;
  call: () => Promise<unknown>;
  onClose: () => void;
  children: ReactNode;
}

/** Asks before something that cannot be taken back. */
export function Confirm({ title, action, call, onClose, children }: Props) {
  const mutation = useMutation({ mutationFn: call, onSuccess: onClose });
  return (
    <FormDialog title={title} action={action} danger mutation={mutation} onClose={onClose}>
      <Text size="sm">{children}</Text>
    </FormDialog>
  );
}
