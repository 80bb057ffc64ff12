import { Alert, Stack } from "@mantine/core";
import { keepPreviousData } from "@tanstack/react-query";
import { PiggyBank } from "lucide-react";
import { useState } from "react";
import { api } from "../api/client";
import type { Page } from "../api/paging";
import { useMay } from "../api/people";
import { invalidate, useGet } from "../api/queries";
import type { Run, Schemas } from "../api/schema";
import { SmallButton } from "../ui/buttons";
import { Failure } from "../ui/States";
import { InlineLink } from "../ui/text";
import { ValueView } from "../ui/ValueView";
import { ConfirmWithCalls } from "./ConfirmWithCalls";

/** What the run has set aside in tables. A failed run keeps that until it is carried on, or a person gives it back. */
export function Holds({ run }: { run: Run }) {
  const may = useMay();
  const [isReleasing, setReleasing] = useState(false);
  const path = `runs/${run.id}/holds/`;
  const mayHold = (run.status === "waiting" || run.status === "failed") && !run.continuedAs;
  const query = useGet<Page<Schemas["RunHold"]>>(["holds", run.id, run.status, run.waitingFor], path, {
    enabled: mayHold,
    placeholderData: keepPreviousData,
  });
  const holds = (mayHold && query.data?.results) || [];
  if (!holds.length) return <Failure error={query.error} retry={query.refetch} />;
  const isFailed = run.status === "failed";
  return (
    <Alert
      role="note"
      color={isFailed ? "yellow" : "gray"}
      icon={<PiggyBank size={18} />}
      title={isFailed ? "This failed run still holds" : "Set aside for this request"}
    >
      <Stack gap="xs" align="flex-start">
        {holds.map((hold, index) => (
          <div key={index}>
            <ValueView value={hold.amount} field={hold} /> of {hold.label} for <ValueView value={hold.key} />, in{" "}
            <InlineLink href={`/tables/${hold.table}/`}>{hold.tableName}</InlineLink>
          </div>
        ))}
        {isFailed && <div>No other request can use that until this one is carried on, or gives it back.</div>}
        {isFailed && may.author && <SmallButton onClick={() => setReleasing(true)}>Give it back</SmallButton>}
      </Stack>
      {isReleasing && (
        <ConfirmWithCalls
          run={run}
          title="Give back what this run holds?"
          action="Give it back"
          call={() => api.delete(path).then(() => invalidate(["holds", run.id]))}
          done="It has been given back."
          onClose={() => setReleasing(false)}
        >
          Other requests can then use it. If this run is tried again, it is set aside anew, if there is still enough.
        </ConfirmWithCalls>
      )}
    </Alert>
  );
}
