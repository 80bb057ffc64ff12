import { Text, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "../api/client";
import type { Run } from "../api/schema";
import { FormDialog } from "../ui/FormDialog";
import { notifyDone } from "../ui/notify";

export function EraseDialog({ run, onClose }: { run: Run; onClose: () => void }) {
  const [reason, setReason] = useState("");
  const erase = useMutation({
    mutationFn: () => api.post(`runs/${run.id}/erase/`, { reason }),
    onSuccess: () => {
      notifyDone("The run's data has been erased.");
      onClose();
    },
  });
  return (
    <FormDialog
      title="Erase this run's data?"
      action="Erase for good"
      danger
      ready={!!reason.trim()}
      mutation={erase}
      onClose={onClose}
    >
      <Text size="sm">
        Its title, input, results, questions, answers, comments and conversations are erased, with the files that
        nothing else uses. Who did what and when, its outcome and its cost stay. This cannot be undone.
      </Text>
      {(run.retryOf ?? run.retriedAs) && (
        <Text size="sm" fw={600}>
          The run that it {run.retriedAs ? "was retried as" : "goes on from"} has its own copy. Erase that one too.
        </Text>
      )}
      <TextInput
        label="Reason"
        description="It stays in the audit log, so leave personal details out."
        data-autofocus
        maxLength={150}
        value={reason}
        onChange={(event) => setReason(event.currentTarget.value)}
      />
    </FormDialog>
  );
}
