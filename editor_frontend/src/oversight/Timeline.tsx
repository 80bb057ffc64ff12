import { Table } from "@mantine/core";
import type { ReactNode } from "react";
import { useWorkspaceTime } from "../ui/useWorkspaceTime";
import classes from "./report.module.css";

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
