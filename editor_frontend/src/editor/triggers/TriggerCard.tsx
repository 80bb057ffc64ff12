import { Alert, Badge, Button, Group, Paper, Stack, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "../../api/client";
import { useMe } from "../../api/people";
import { ActionDialog, Confirm } from "../../ui/FormDialog";
import { plural } from "../../flow/format";
import { Failure } from "../../ui/States";
import { Caption, Caution, InlineLink, Subheading } from "../../ui/text";
import { Time } from "../../ui/Time";
import { nameOf } from "../../ui/names";
import { Address } from "./Address";
import { refreshTriggers, showInZone, type Trigger } from "./triggers";

const TITLES = { webhook: "Webhook", schedule: "Schedule", form: "Public link" };
const SMALL = { variant: "subtle", size: "compact-sm" };

interface TriggerCardProps {
  trigger: Trigger;
  readOnly: boolean;
  onEdit: () => void;
}

export function TriggerCard({ trigger, readOnly, onEdit }: TriggerCardProps) {
  const { id, flowId, kind, paused, url, schedule, webhook, setUpBy } = trigger;
  const isMine = useMe().name === setUpBy;
  const [asking, setAsking] = useState<"renew" | "delete">();
  const close = () => setAsking(undefined);
  const refresh = () => refreshTriggers(flowId);
  const pause = useMutation({ mutationFn: () => api.patch(`triggers/${id}/`, { paused: !paused }).then(refresh) });
  const renew = () => api.post(`triggers/${id}/renew/`).then(refresh);
  const remove = () => api.delete(`triggers/${id}/`).then(refresh);
  const renewal = isMine ? "New address" : "Take over";
  return (
    <Paper component="article" aria-label={TITLES[kind]} withBorder p="sm">
      <Stack gap={6}>
        <Group gap="xs">
          <Subheading>{schedule?.words ?? TITLES[kind]}</Subheading>
          {webhook?.signed && <Badge color="teal">Signed</Badge>}
          {paused && <Badge color="gray">Paused</Badge>}
        </Group>
        {schedule?.nextAt && <Text size="sm">Next: {showInZone(schedule.nextAt, schedule.timezone)}</Text>}
        {url && <Address label={`Address of the ${TITLES[kind].toLowerCase()}`} url={url} />}
        <Caption>
          Set up by {isMine ? "you" : nameOf(setUpBy)}.{" "}
          {webhook && (isMine ? "Keep the address secret." : "Only they can see its address.")}
          {kind === "form" && "Anyone with the link can send the form, and is not asked who they are."}
        </Caption>
        {trigger.warnings.map((warning) => (
          <Caution key={warning}>{warning}</Caution>
        ))}
        <Firings trigger={trigger} />
        <Failure error={pause.error} />
        {!readOnly && (
          <Group gap={0} ml={-8}>
            {isMine && kind !== "form" && (
              <Button {...SMALL} onClick={onEdit}>
                Change
              </Button>
            )}
            <Button {...SMALL} disabled={pause.isPending} onClick={() => pause.mutate()}>
              {paused ? "Resume" : "Pause"}
            </Button>
            {!(isMine && schedule) && (
              <Button {...SMALL} onClick={() => setAsking("renew")}>
                {renewal}
              </Button>
            )}
            <Button {...SMALL} color="red" onClick={() => setAsking("delete")}>
              Delete
            </Button>
          </Group>
        )}
      </Stack>
      {asking === "renew" && (
        <ActionDialog title={renewal} action={isMine ? "Replace the address" : renewal} call={renew} onClose={close}>
          <Text size="sm">
            {!isMine && "It will start runs with your rights, and count as you where a starter may not answer. "}
            {!schedule && "The present address stops working at once, so whoever uses it needs the new one."}
          </Text>
        </ActionDialog>
      )}
      {asking === "delete" && (
        <Confirm
          title={`Delete the ${TITLES[kind].toLowerCase()}?`}
          action="Delete"

          call={remove}
          onClose={close}
        >
          It starts no more runs. Those that it has started go on.
        </Confirm>
      )}
    </Paper>
  );
}

function Firings({ trigger: { obstacle, lastFiring, lastRefusal } }: { trigger: Trigger }) {
  const isLatest = lastRefusal && lastRefusal.at >= (lastFiring?.at ?? "");
  const refusal = lastRefusal && (
    <>
      Last refused <Time at={lastRefusal.at} /> ({plural(lastRefusal.count, "time")} in all): {lastRefusal.reason}
    </>
  );
  return (
    <>
      {obstacle && <Caution>It cannot start runs now. {obstacle}</Caution>}
      <Text size="sm">
        {lastFiring ? (
          <>
            <InlineLink href={`/runs/${lastFiring.runId}/`} underline="always">
              Last run
            </InlineLink>{" "}
            <Time at={lastFiring.at} />: {lastFiring.status}
          </>
        ) : (
          "No runs yet."
        )}
      </Text>
      {isLatest ? (
        <Alert color="red" p="xs" role="note" className="typed-text">
          {refusal}
        </Alert>
      ) : (
        refusal && <Caption className="typed-text">{refusal}</Caption>
      )}
    </>
  );
}
