import { Button, Group, Text } from "@mantine/core";
import { API_ROOT } from "../api/client";
import type { FlowSummary } from "../api/schema";
import { Dialog } from "../ui/FormDialog";
import { SecondaryButton } from "../ui/buttons";

export const hasDraft = (flow: FlowSummary) =>
  flow.publishedVersion !== null && flow.publishedVersion !== flow.newestVersion;

export function download(flow: FlowSummary, version: number): void {
  const link = document.createElement("a");
  link.href = `${API_ROOT}flows/${flow.id}/export/?version=${version}`;
  link.download = "";
  link.click();
}

/** For a flow whose newest version is not the published one. */
export function ExportDialog({ flow, onClose }: { flow: FlowSummary; onClose: () => void }) {
  const { name, newestVersion, publishedVersion } = flow;
  const choose = (version: number) => {
    download(flow, version);
    onClose();
  };
  return (
    <Dialog onClose={onClose} title={`Export “${name}”`} size="lg">
      <Text size="sm">
        Runs use version {publishedVersion}. Version {newestVersion} is a draft that is not published.
      </Text>
      <Group justify="flex-end" gap="xs">
        <SecondaryButton onClick={() => choose(newestVersion)}>Export the draft</SecondaryButton>
        <Button data-autofocus onClick={() => choose(publishedVersion ?? newestVersion)}>
          Export the published version
        </Button>
      </Group>
    </Dialog>
  );
}
