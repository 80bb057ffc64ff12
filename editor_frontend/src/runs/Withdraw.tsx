import { Button, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "../api/client";
import { queryClient } from "../api/queries";
import type { RunSummary } from "../api/schema";
import { isolated } from "../ui/direction";
import { ConfirmWithCalls } from "./ConfirmWithCalls";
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
  return (
    <>
      {run.status === "waiting" && (
        <Button variant="default" onClick={() => setOpen(true)}>
          Withdraw
        </Button>
      )}
      {open && (
        <ConfirmWithCalls
          run={run}
          title="Withdraw this request?"
          action="Withdraw it"
          mutation={withdraw}
          onClose={() => setOpen(false)}
        >
          <Text size="sm">
            “{isolated(run.title)}” will go no further, and nobody will be asked about it any more. What was already
            done is not undone.
          </Text>
        </ConfirmWithCalls>
      )}
    </>
  );
}
