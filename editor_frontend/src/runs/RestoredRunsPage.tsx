import { Alert, Button, Checkbox, Group, Table, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { DatabaseBackup } from "lucide-react";
import { useState } from "react";
import { api } from "../api/client";
import { usePaged } from "../api/paging";
import type { RunSummary, Schemas } from "../api/schema";
import { plural } from "../flow/format";
import { BackLink } from "../ui/BackLink";
import { isolated } from "../ui/direction";
import { FormDialog } from "../ui/FormDialog";
import { notifyDone } from "../ui/notify";
import { Page } from "../ui/Page";
import { ListTable, PagedList, TimeCell } from "../ui/PagedList";
import { Empty } from "../ui/States";
import { PageLink } from "../ui/text";
import { useTicking } from "../ui/ticking";
import { nameOf } from "../ui/names";
import { StatusBadge } from "./StatusBadge";
import { runTitle } from "./wording";

const AT_ONCE = 200;

/** Gives a sentence for each run that was not released. */
async function releaseAll(runs: RunSummary[]): Promise<string[]> {
  const refusals: string[] = [];
  for (let first = 0; first < runs.length; first += AT_ONCE) {
    const chunk = runs.slice(first, first + AT_ONCE);
    const ids = chunk.map((run) => run.id);
    const { results } = await api.post<Schemas["ReleaseResults"]>("restored-runs/release/", { ids });
    chunk.forEach((run, index) => {
      const detail = results[index]?.detail;
      if (detail) refusals.push(`${isolated(runTitle(run))}: ${detail}`);
    });
  }
  return refusals;
}

export default function RestoredRunsPage() {
  const query = usePaged<RunSummary>(["restored-runs"], `restored-runs/?limit=${AT_ONCE}`);
  const { chosen, tick, tickAll, untickAll } = useTicking(query.data ?? []);
  const [confirming, setConfirming] = useState(false);
  const release = useMutation({
    mutationFn: releaseAll,
    onSuccess: (refusals, runs) => {
      if (refusals.length < runs.length) notifyDone(`${plural(runs.length - refusals.length, "run")} released.`);
      setConfirming(false);
      untickAll();
    },
    onSettled: () => void query.refetch(),
  });
  return (
    <Page
      title="Restored runs"
      above={<BackLink to="/runs/">All runs</BackLink>}
      about="These runs came from a backup, and may have gone further after it was taken. So each stops and asks before it pays, sends or changes anything."
    >
      {!!release.data?.length && (
        <Alert color="red" title={`${plural(release.data.length, "run")} could not be released`}>
          {release.data.map((refusal, index) => (
            <div key={index}>{refusal}</div>
          ))}
        </Alert>
      )}
      <PagedList query={query} empty={<Empty icon={<DatabaseBackup />} title="No restored run is left" />}>
        {(runs) => (
          <>
            <Group justify="space-between">
              <Checkbox {...tickAll} />
              <Button disabled={!chosen.length} onClick={() => setConfirming(true)}>
                Release
              </Button>
            </Group>
            <ListTable columns={["Run", "Status", "Started by", "Started"]}>
              {runs.map((run) => (
                <RestoredRow key={run.id} run={run} {...tick(run)} />
              ))}
            </ListTable>
          </>
        )}
      </PagedList>
      {confirming && (
        <FormDialog
          title={`Release ${plural(chosen.length, "run")}?`}
          action="Release them"
          danger
          mutation={{ ...release, mutate: () => release.mutate(chosen) }}
          onClose={() => setConfirming(false)}
        >
          <Text size="sm">
            They will no longer ask, and those that have stopped to ask go on at once. A payment that one of them made
            after the backup would be made again, so check with the bank or the other system first.
          </Text>
        </FormDialog>
      )}
    </Page>
  );
}

function RestoredRow({ run, ...tick }: { run: RunSummary; checked: boolean; onChange: () => void }) {
  return (
    <Table.Tr>
      <Table.Td>
        <Group gap="sm" wrap="nowrap">
          <Checkbox aria-label={runTitle(run)} {...tick} />
          <PageLink href={`/runs/${run.id}/`} fw={600} lineClamp={2}>
            {isolated(runTitle(run))}
          </PageLink>
        </Group>
      </Table.Td>
      <Table.Td>
        <StatusBadge run={run} />
      </Table.Td>
      <Table.Td data-label="By">{nameOf(run.startedBy)}</Table.Td>
      <TimeCell at={run.startedAt} />
    </Table.Tr>
  );
}
