import { Table } from "@mantine/core";
import type { ReactNode } from "react";
import { useMe } from "../api/people";
import { showTime } from "../ui/format";
import classes from "./report.module.css";

/** Records are compared and read elsewhere, so their times are the workspace's and not the browser's. */
export function useWorkspaceTime() {
  const timeZone = useMe().workspace.timezone;
  return (at: string | number) => showTime(new Date(at).toISOString(), timeZone);
}

export function Timeline({ lines }: { lines: { at: string; what: ReactNode }[] }) {
  const time = useWorkspaceTime();
  return (
    <Table layout="fixed" fz="sm" horizontalSpacing={0} verticalSpacing={6}>
      <Table.Tbody>
        {lines.map(({ at, what }, index) => (
          <Table.Tr key={index} style={{ verticalAlign: "top" }}>
            <Table.Th scope="row" pr="sm" c="dimmed" fw="inherit" className={classes.when}>
              {time(at)}
            </Table.Th>
            <Table.Td className="typed-text">{what}</Table.Td>
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}
