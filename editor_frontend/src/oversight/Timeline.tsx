import { Table } from "@mantine/core";
import { useMemo, type ReactNode } from "react";
import { useMe } from "../api/people";
import { LOCALE } from "../ui/format";
import classes from "./report.module.css";

/** Paper is read elsewhere, so its times are the workspace's and not the browser's. */
export function useWorkspaceTime() {
  const timeZone = useMe().workspace.timezone;
  return useMemo(() => {
    const format = new Intl.DateTimeFormat(LOCALE, { dateStyle: "medium", timeStyle: "medium", timeZone });
    return (at: string | number) => format.format(new Date(at));
  }, [timeZone]);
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
