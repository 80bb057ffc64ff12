import { Menu } from "@mantine/core";
import { Activity, Archive, ArchiveRestore, Copy, Download, Lock } from "lucide-react";
import { useState } from "react";
import { Link, useLocation } from "wouter";
import { api, withQuery } from "../api/client";
import { useMay, useMe } from "../api/people";
import { invalidate } from "../api/queries";
import type { FlowSummary, SavedVersion } from "../api/schema";
import { notifyDone, useAction } from "../ui/notify";
import { MoreMenu } from "../ui/buttons";
import { AccessDialog } from "./AccessDialog";
import { download, ExportDialog, hasDraft } from "./ExportDialog";

export function FlowMenu({ flow }: { flow: FlowSummary }) {
  const may = useMay();
  const isOwner = useMe().name === flow.owner;
  const [limiting, setLimiting] = useState(false);
  const [, navigate] = useLocation();
  const duplicate = useAction(
    () => api.post<SavedVersion>(`flows/${flow.id}/duplicate/`),
    ({ id }) => navigate(`/flows/${id}/`),
  );
  const archive = useAction(async () => {
    await api.patch(`flows/${flow.id}/`, { archived: !flow.archived });
    notifyDone(`“${flow.name}” ${flow.archived ? "is back among your flows." : "is archived. Its runs are kept."}`);
    await invalidate(["flows"]);
  });
  const exporting = useAction(
    () => api.get<FlowSummary>(`flows/${flow.id}/`),
    (current) => hasDraft(current) || download(current, current.newestVersion),
  );
  return (
    <>
      <MoreMenu name={flow.name} width={230}>
        <Menu.Item component={Link} href={withQuery("/runs/", { flow: flow.id })} leftSection={<Activity size={16} />}>
          See its runs
        </Menu.Item>
        <Menu.Item leftSection={<Download size={16} />} onClick={() => exporting.mutate()}>
          Export
        </Menu.Item>
        {flow.mayEdit && (
          <>
            {(isOwner || may.admin) && (
              <Menu.Item leftSection={<Lock size={16} />} onClick={() => setLimiting(true)}>
                Owner and access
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
      </MoreMenu>
      {exporting.data && hasDraft(exporting.data) && <ExportDialog flow={exporting.data} onClose={exporting.reset} />}
      {limiting && <AccessDialog flow={flow} onClose={() => setLimiting(false)} />}
    </>
  );
}
