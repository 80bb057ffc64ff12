import { ActionIcon, Menu } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Activity, Archive, ArchiveRestore, Copy, Download, Ellipsis, Lock } from "lucide-react";
import { useState } from "react";
import { Link, useLocation } from "wouter";
import { api, withQuery } from "../api/client";
import { useMay, useMe } from "../api/people";
import { invalidate } from "../api/queries";
import type { FlowSummary, SavedVersion } from "../api/schema";
import { notifyDone, notifyFailure } from "../ui/notify";
import { AccessDialog } from "./AccessDialog";
import { ExportDialog } from "./ExportDialog";
import { download, hasDraft } from "./exporting";

export function FlowMenu({ flow }: { flow: FlowSummary }) {
  const may = useMay();
  const isOwner = useMe().name === flow.owner;
  const [limiting, setLimiting] = useState(false);
  const [, navigate] = useLocation();
  const duplicate = useMutation({
    mutationFn: () => api.post<SavedVersion>(`flows/${flow.id}/duplicate/`),
    onSuccess: ({ id }) => navigate(`/flows/${id}/`),
    onError: notifyFailure,
  });
  const archive = useMutation({
    mutationFn: () => api.patch(`flows/${flow.id}/`, { archived: !flow.archived }),
    onSuccess: () => {
      notifyDone(
        flow.archived ? `“${flow.name}” is back among your flows.` : `“${flow.name}” is archived. Its runs are kept.`,
      );
      return invalidate(["flows"]);
    },
    onError: notifyFailure,
  });
  const exporting = useMutation({
    mutationFn: () => api.get<FlowSummary>(`flows/${flow.id}/`),
    onSuccess: (current) => hasDraft(current) || download(current, current.newestVersion),
    onError: notifyFailure,
  });
  return (
    <>
      <Menu position="bottom-end" width={230} shadow="md">
        <Menu.Target>
          <ActionIcon variant="subtle" color="gray" size={30} aria-label={`More for ${flow.name}`}>
            <Ellipsis size={18} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Item
            component={Link}
            href={withQuery("/runs/", { flow: flow.id })}
            leftSection={<Activity size={16} />}
          >
            See its runs
          </Menu.Item>
          <Menu.Item leftSection={<Download size={16} />} onClick={() => exporting.mutate()}>
            Export
          </Menu.Item>
          {may.author && (
            <>
              {(isOwner || may.admin) && (
                <Menu.Item leftSection={<Lock size={16} />} onClick={() => setLimiting(true)}>
                  Owner and who may start
                </Menu.Item>
              )}
              <Menu.Item leftSection={<Copy size={16} />} onClick={() => duplicate.mutate()}>
                Duplicate
              </Menu.Item>
              <Menu.Item
                leftSection={flow.archived ? <ArchiveRestore size={16} /> : <Archive size={16} />}
                onClick={() => archive.mutate()}
              >
                {flow.archived ? "Bring back" : "Archive"}
              </Menu.Item>
            </>
          )}
        </Menu.Dropdown>
      </Menu>
      {exporting.data && hasDraft(exporting.data) && <ExportDialog flow={exporting.data} onClose={exporting.reset} />}
      {limiting && <AccessDialog flow={flow} onClose={() => setLimiting(false)} />}
    </>
  );
}
