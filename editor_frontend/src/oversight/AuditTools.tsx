import { Alert, Menu } from "@mantine/core";
import type { UseMutationResult } from "@tanstack/react-query";
import { Download, ShieldAlert, ShieldCheck } from "lucide-react";
import { API_ROOT, withQuery } from "../api/client";
import type { Schemas } from "../api/schema";
import { LOCALE, showList } from "../flow/format";
import { SecondaryButton } from "../ui/buttons";
import { Failure } from "../ui/States";

const FORMATS = { csv: "For a spreadsheet (CSV)", jsonl: "For another program (JSON Lines)" };

/** Links, so that the browser saves the file as it streams. */
export function ExportMenu({ filters }: { filters: Record<string, string> }) {
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <SecondaryButton leftSection={<Download size={16} />}>Export</SecondaryButton>
      </Menu.Target>
      <Menu.Dropdown>
        {Object.entries(FORMATS).map(([format, label]) => (
          <Menu.Item
            key={format}
            component="a"
            download
            href={API_ROOT + withQuery("audit/export/", { ...filters, format })}
          >
            {label}
          </Menu.Item>
        ))}
        <Menu.Item onClick={() => print()}>Print the records shown, or save as PDF</Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}

export function Finding({ check }: { check: UseMutationResult<Schemas["Verification"], Error, void> }) {
  if (!check.data) return <Failure error={check.error} />;
  const { intact, problem, checked } = check.data;
  const counts = Object.entries(checked).map(
    ([what, count]) => `${count.toLocaleString(LOCALE)} ${count === 1 ? what.slice(0, -1) : what}`,
  );
  return intact ? (
    <Alert color="teal" icon={<ShieldCheck size={18} />} title="The history is intact">
      Checked {showList(counts)}.
    </Alert>
  ) : (
    <Alert color="red" icon={<ShieldAlert size={18} />} title="The history was altered">
      {problem} Tell whoever runs this server, and keep its backups.
    </Alert>
  );
}
