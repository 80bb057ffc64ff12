import { Autocomplete, Box, Text, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { Ban, Eraser, FlaskConical, LockOpen, RadioTower } from "lucide-react";
import { useState } from "react";
import { api } from "../api/client";
import { useMay, useMe } from "../api/people";
import type { Run, RunScenario } from "../api/schema";
import { SecondaryButton } from "../ui/buttons";
import { EraseDialog } from "./EraseDialog";
import { freeDraft, freeValue } from "../ui/form/freeValue";
import { FreeValueInput } from "../ui/form/FreeValueInput";
import { useSendOnce } from "../ui/form/sendingKey";
import { ActionDialog } from "../ui/FormDialog";
import { ConfirmWithCalls } from "./ConfirmWithCalls";
import { isOver } from "./StatusBadge";
import { runTitle } from "./wording";

interface DialogProps {
  run: Run;
  onClose: () => void;
}

export function RunActions({ run }: { run: Run }) {
  const [open, setOpen] = useState<string>();
  const isAdmin = useMay().admin;
  const actions = [
    { label: "Send a signal", Icon: RadioTower, Dialog: SignalDialog, offered: !isOver(run) },
    { label: "Cancel run", Icon: Ban, Dialog: CancelDialog, offered: !isOver(run) },
    { label: "Allow a repeat", Icon: LockOpen, Dialog: ReleaseDialog, offered: isOver(run) && run.holdsValues },
    {
      label: "Keep as a test",
      Icon: FlaskConical,
      Dialog: KeepDialog,
      offered: isOver(run) && (run.status !== "cancelled" || !!run.sentBack) && !run.retryOf && !run.erasedAt,
    },
    { label: "Erase data", Icon: Eraser, Dialog: EraseDialog, offered: isAdmin && isOver(run) && !run.erasedAt },
  ];
  return actions.map(
    ({ label, Icon, Dialog, offered }) =>
      offered && (
        <div key={label}>
          <SecondaryButton leftSection={<Icon size={16} />} onClick={() => setOpen(label)}>
            {label}
          </SecondaryButton>
          {open === label && <Dialog run={run} onClose={() => setOpen(undefined)} />}
        </div>
      ),
  );
}

function CancelDialog({ run, onClose }: DialogProps) {
  return (
    <ConfirmWithCalls
      run={run}
      title="Cancel this run?"
      action="Cancel the run"
      call={() => api.post(`runs/${run.id}/cancel/`)}
      done="The run has been stopped."
      onClose={onClose}
    >
      Nothing new will start, and open questions are withdrawn. What was already done is not undone.
    </ConfirmWithCalls>
  );
}

function ReleaseDialog({ run, onClose }: DialogProps) {
  return (
    <ConfirmWithCalls
      run={run}
      title="Allow a repeat?"
      action="Allow it"
      call={() => api.post(`runs/${run.id}/release/`)}
      done="The same values can now be sent again."
      onClose={onClose}
    >
      This flow refuses a second run with the same values, so that nothing is done twice. Allow one only if this run's
      work should be done again.
    </ConfirmWithCalls>
  );
}

function SignalDialog({ run, onClose }: DialogProps) {
  const awaited = [...new Set(run.waitingFor.flatMap((wait) => wait.signal ?? []))];
  const [name, setName] = useInputState(awaited.length === 1 ? (awaited[0] ?? "") : "");
  const [draft, setDraft] = useState(() => freeDraft(null));
  const payload = freeValue(draft);
  const path = `runs/${run.id}/signals/${encodeURIComponent(name)}/`;
  const sendOnce = useSendOnce(useMe().name, path);
  const send = () => sendOnce({ payload: payload ?? null }, (options) => api.post(path, payload, options));
  return (
    <ActionDialog
      title="Send a signal"
      action="Send"
      ready={!!name && payload !== undefined}
      call={send}
      done="The signal was sent."
      onClose={onClose}
    >
      <Autocomplete
        label="Signal"
        description="Tells the run that something has happened. If no step waits for it yet, it is kept."
        data={awaited}
        value={name}
        onChange={setName}
      />
      <Box>
        <Text size="sm" fw={500} mb={4}>
          Details to send with it
        </Text>
        <FreeValueInput label="the details" draft={draft} onChange={setDraft} />
      </Box>
    </ActionDialog>
  );
}

function KeepDialog({ run, onClose }: DialogProps) {
  const [name, setName] = useInputState(runTitle(run).slice(0, 200));
  const keep = async () => {
    const scenario = await api.get<RunScenario>(`runs/${run.id}/scenario/`);
    await api.post(`flows/${run.flowId}/tests/`, { ...scenario, name: name.trim() });
  };
  return (
    <ActionDialog
      title="Keep as a test"
      action="Keep"
      ready={!!name.trim()}
      call={keep}
      done="The test is kept. It runs whenever the flow is saved."
      onClose={onClose}
    >
      <TextInput
        label="Name of the test"
        description="It replays this run's input and answers, touches nothing, and says if the flow would now ask, send or end differently. Erasing the run removes it."
        data-autofocus
        maxLength={200}
        value={name}
        onChange={setName}
      />
    </ActionDialog>
  );
}
