import { Button, Group, Modal, Stack, Text } from "@mantine/core";
import type { FlowSummary } from "../api/schema";
import { download } from "./exporting";

/** For a flow whose newest version is not the published one. */
export function ExportDialog({ flow, onClose }: { flow: FlowSummary; onClose: () => void }) {
  const { name, newestVersion, publishedVersion } = flow;
  const choose = (version: number) => {
    download(flow, version);
    onClose();
  };
  return (
    <Modal opened onClose={onClose} title={`Export “${name}”`} size="lg">
      <Stack>
        <Text size="sm">
          Runs use version {publishedVersion}. Version {newestVersion} is a draft that is not published.
        </Text>
        <Group justify="flex-end" gap="xs">
          <Button variant="default" onClick={() => choose(newestVersion)}>
            Export the draft
          </Button>
          <Button data-autofocus onClick={() => choose(publishedVersion ?? newestVersion)}>
            Export the published version
          </Button>
        </Group>
      </Stack>
    </Modal>
  );
}
