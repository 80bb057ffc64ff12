import { Button, Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "../api/client";
import { queryClient } from "../api/queries";
import type { RunSummary } from "../api/schema";
import { CallOutcomes } from "../runs/CallOutcomes";
import { callsQuery, mayHaveHappened } from "../runs/calls";
import { isolated } from "../ui/direction";
import { FormDialog } from "../ui/FormDialog";
import { notifyDone } from "../ui/notify";

export function Withdraw({ run }: { run: Pick<RunSummary, "id" | "title" | "status" | "seq"> }) {
  const [open, setOpen] = useState(false);
  const withdraw = useMutation({
    mutationFn: () => api.post(`runs/${run.id}/withdraw/`),
    onSuccess: () => {
      notifyDone("Your request has been withdrawn.");
      setOpen(false);
    },
    onSettled: () => queryClient.invalidateQueries({ queryKey: ["runs"] }),
  });
  const { data: calls, error } = useQuery({ ...callsQuery(run.id, run.seq), enabled: open });
  return (
    <>
      {run.status === "waiting" && (
        <Button variant="default" onClick={() => setOpen(true)}>
          Withdraw
        </Button>
      )}
      {open && (
        <FormDialog
          title="Withdraw this request?"
          action="Withdraw it"
          danger
          ready={!!calls || !!error}
          mutation={withdraw}
          onClose={() => setOpen(false)}
        >
          <CallOutcomes calls={calls?.results.filter(mayHaveHappened) ?? []} gap={calls?.gap} />
          <Text size="sm">
            “{isolated(run.title)}” will go no further, and nobody will be asked about it any more. What was already
            done is not undone.
          </Text>
        </FormDialog>
      )}
    </>
  );
}
