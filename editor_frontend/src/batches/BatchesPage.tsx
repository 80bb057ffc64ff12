import { Anchor, Group, Paper, Stack, Title } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link, useParams } from "wouter";
import { flowQuery } from "../api/flows";
import { usePaged } from "../api/paging";
import { useMay } from "../api/people";
import type { Schemas } from "../api/schema";
import { BackLink } from "../ui/BackLink";
import { FileField } from "../ui/form/FileField";
import { Page } from "../ui/Page";
import { PagedList } from "../ui/PagedList";
import { Pending } from "../ui/States";
import { BatchProgress } from "./BatchProgress";
import { Matching } from "./Matching";

const REFRESH_MS = 2000;

export default function BatchesPage() {
  const { id } = useParams<{ id: string }>();
  const may = useMay();
  const flow = useQuery(flowQuery(id));
  const batches = usePaged<Schemas["BatchSummary"]>(["batches"], `flows/${id}/batches/?limit=5`, REFRESH_MS);
  const [file, setFile] = useState<string | null>(null);
  const started = () => {
    setFile(null);
    void batches.refetch();
  };
  return (
    <Page
      title="Start from a spreadsheet"
      about={flow.data && `One run of “${flow.data.form?.name ?? flow.data.name}” for each row.`}
      above={<BackLink to={`/flows/${id}/start/`}>Start just one</BackLink>}
      width={800}
    >
      {flow.data ? (
        <Paper withBorder p="lg">
          <Stack>
            <FileField
              label="Spreadsheet"
              description="An Excel workbook or a CSV file."
              required
              value={file}
              onChange={setFile}
            />
            {file && <Matching key={file} flowId={id} file={file} fields={flow.data.form?.input} onStarted={started} />}
          </Stack>
        </Paper>
      ) : (
        <Pending query={flow} />
      )}
      {Boolean(batches.data?.length) && (
        <>
          <Group justify="space-between">
            <Title order={2} size="h4">
              Batches
            </Title>
            <Anchor component={Link} size="sm" href={may.inspect ? `/runs/?flow=${id}` : "/requests/"}>
              See the runs
            </Anchor>
          </Group>
          <PagedList query={batches} empty={null}>
            {(all) => all.map((batch) => <BatchProgress key={batch.id} batch={batch} onStopped={batches.refetch} />)}
          </PagedList>
        </>
      )}
    </Page>
  );
}
