import type { ReactNode } from "react";
import { useFirst } from "../ui/useFirst";
import classes from "./charts.module.css";

interface Line {
  label: ReactNode;
  size: number;
  figures: string[];
}

/** A table with a bar in each row, so that a screen reader gets the figures too. */
export function Bars({ columns, lines }: { columns: string[]; lines: Line[] }) {
  const [first, more] = useFirst(lines, 8);
  const largest = Math.max(...lines.map((line) => line.size)) || 1;
  return (
    <>
      <table className={classes.bars}>
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column} scope="col">
                {column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {first.map(({ label, size, figures }, row) => (
            <tr key={row}>
              <th scope="row">
                {label}
                <div className={classes.bar} style={{ width: `${(100 * size) / largest}%` }} />
              </th>
              {figures.map((figure, column) => (
                <td key={column}>{figure}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {more}
    </>
  );
}
