import { Button } from "@mantine/core";
import { useState } from "react";
import { Link } from "wouter";
import { api } from "../api/client";
import { invalidate } from "../api/queries";
import type { RunSummary } from "../api/schema";
import { isolated } from "../ui/direction";
import { SecondaryButton } from "../ui/buttons";
import { ConfirmWithCalls } from "./ConfirmWithCalls";

export function Correct({ run }: { run: Pick<RunSummary, "id" | "sentBack" | "continuedAs" | "erasedAt"> }) {
  if (!run.sentBack || run.continuedAs || run.erasedAt) return null;
  return (
    <Button component={Link} href={`/requests/${run.id}/correct/`}>
      Correct
    </Button>
  );
}

export function Withdraw({ run }: { run: Pick<RunSummary, "id" | "title" | "status" | "seq"> }) {
  const [open, setOpen] = useState(false);
  const withdraw = () => api.post(`runs/${run.id}/withdraw/`).finally(() => void invalidate(["runs"], ["request"]));
  return (
    <>
      {run.status === "waiting" && <SecondaryButton onClick={() => setOpen(true)}>Withdraw</SecondaryButton>}
      {open && (
        <ConfirmWithCalls
          run={run}
          title="Withdraw this request?"
          action="Withdraw it"
          call={withdraw}
          done="Your request has been withdrawn."
          onClose={() => setOpen(false)}
        >
          “{isolated(run.title)}” will go no further, and nobody will be asked about it any more. What was already done
          is not undone.
        </ConfirmWithCalls>
      )}
    </>
  );
}
