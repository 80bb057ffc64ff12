import { Alert, Button, Group, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useGet } from "../../api/queries";
import type { Schemas } from "../../api/schema";
import { Dialog } from "../../ui/FormDialog";
import { CallButton } from "../../ui/buttons";
import { Failure } from "../../ui/States";
import { ShownOnce } from "../ShownOnce";
import { DELIVERIES } from "./deliveries";
import { refreshPeople } from "./refresh";

interface Props {
  title: string;
  sent: Schemas["ResetLink"];
  email: string | null;
  /** Makes a link that is not mailed. */
  getLink: () => Promise<Schemas["ResetLink"]>;
  onClose: () => void;
  children: ReactNode;
}

/** Shows a link to pass on, or else follows the mail that carries it. */
export function LinkSent({ title, sent, email, getLink, onClose, children }: Props) {
  const byHand = useMutation({ mutationFn: getLink, onSuccess: () => void refreshPeople(), gcTime: 0 });
  const link = byHand.data?.link ?? sent.link;
  const delivery =
    useGet<Schemas["MailDelivery"]>(["delivery", sent.mailId], `deliveries/${sent.mailId}/`, {
      enabled: !link,
      refetchInterval: ({ state }) => (["sent", "failed"].includes(state.data?.delivery ?? "") ? false : 1000),
    }).data?.delivery ?? "queued";
  return (
    <Dialog onClose={onClose} title={title} size="lg" closeOnClickOutside={false}>
      {!link && (
        <Alert color={DELIVERIES[delivery].color} role="status" title={email}>
          {DELIVERIES[delivery].words}
        </Alert>
      )}
      <Text size="sm">
        {link && "Pass this link on to them, and to nobody else. "}
        {children}
      </Text>
      {link && <ShownOnce value={link} />}
      <Failure error={byHand.error} />
      <Group justify="flex-end" gap="xs">
        {!link && (
          <CallButton variant="default" mutation={byHand}>
            Get a link to pass on
          </CallButton>
        )}
        <Button onClick={onClose} data-autofocus>
          Done
        </Button>
      </Group>
    </Dialog>
  );
}
