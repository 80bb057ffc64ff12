// A grid that is worked like a spreadsheet. It knows only text: its owner says what that text means.
import "react-data-grid/lib/styles.css";
import { VisuallyHidden } from "@mantine/core";
import { Maximize2 } from "lucide-react";
import { type ClipboardEvent, type ReactNode, useId, useRef } from "react";
import { type Column, DataGrid, type DataGridHandle, type RenderEditCellProps, type SortColumn } from "react-data-grid";
import { IconButton } from "../ui/buttons";
import classes from "./grid.module.css";
import { asCopied, readPasted } from "./pasted";

export interface GridColumn<Row> {
  key: string;
  title: string;
  /** Stands in place of the title. */
  header?: (tabIndex: number) => ReactNode;
  /** The cell as it would be typed. */
  text: (row: Row) => string;
  show: (row: Row) => ReactNode;
  /** Any other cell opens its row. */
  isTyped: (row: Row) => boolean;
  mark?: (row: Row) => "changed" | "wrong" | undefined;
  /** Nothing else can be typed. */
  choices?: string[];
  suggestions?: string[];
  isNumber?: boolean;
  isSortable?: boolean;
}

export interface Entered<Row> {
  row: number;
  /** The row as it was when the typing began. */
  seen?: Row;
  column: number;
  /** One cell, or the block that was pasted from there to the right and down. */
  cells: string[][];
}

interface Props<Row> {
  label: string;
  columns: GridColumn<Row>[];
  rows: Row[];
  rowKey: (row: Row) => string;
  /** What the row's button is called, such as "Open Sales". */
  openLabel: (row: Row) => string;
  onOpen: (row: Row) => void;
  /** Left out, the grid is only read. */
  onEnter?: (entered: Entered<Row>) => void;
  sort?: SortColumn;
  onSort?: (sort: SortColumn | undefined) => void;
  onNearEnd?: () => void;
}

interface Line<Row> {
  row: Row;
  typed?: string;
}

const ROW_HEIGHT = 38;
const OPEN = "\0open";
const MARK_WORDS = { changed: "not saved yet", wrong: "has a problem" };

function CellEditor<Row>({
  of,
  row: line,
  onRowChange,
  onClose,
}: RenderEditCellProps<Line<Row>> & { of: GridColumn<Row> }) {
  const listId = useId();
  const text = line.typed ?? of.text(line.row);
  const input = {
    "aria-label": of.title,
    "data-mantine-stop-propagation": true, // Escape leaves the cell, not the dialog around it
    className: classes.editor,
    value: text,
    onChange: (event: { currentTarget: { value: string } }) =>
      onRowChange({ ...line, typed: event.currentTarget.value }),
  };
  if (of.choices)
    return (
      <select {...input} autoFocus>
        {[...new Set(["", ...of.choices, text])].map((choice) => (
          <option key={choice}>{choice}</option>
        ))}
      </select>
    );
  return (
    <>
      <input
        {...input}
        autoFocus
        autoComplete="off"
        list={of.suggestions && listId}
        onFocus={(event) => event.currentTarget.select()}
        onPaste={(event) => isBlock(pastedIn(event)) && onClose()}
      />
      {of.suggestions && (
        <datalist id={listId}>
          {of.suggestions.map((suggestion) => (
            <option key={suggestion} value={suggestion} />
          ))}
        </datalist>
      )}
    </>
  );
}

const pastedIn = (event: ClipboardEvent) => readPasted(event.clipboardData.getData("text/plain"));
const isBlock = (cells: string[][]) => cells.flat().length > 1;

export function Grid<Row>({
  label,
  columns,
  rows,
  rowKey,
  openLabel,
  onOpen,
  onEnter,
  sort,
  onSort,
  onNearEnd,
}: Props<Row>) {
  const grid = useRef<DataGridHandle>(null);
  const active = useRef({ row: -1, column: -1 });
  const columnAt = (idx: number | undefined) => columns[(idx ?? 0) - 1];
  const isTyped = (column: GridColumn<Row>, row: Row) => !!onEnter && column.isTyped(row);

  const opener: Column<Line<Row>> = {
    key: OPEN,
    name: <VisuallyHidden>Open</VisuallyHidden>,
    width: 42,
    minWidth: 42,
    frozen: true,
    cellClass: classes.action,
    renderCell: ({ row: { row }, tabIndex }) => (
      <IconButton tabIndex={tabIndex} aria-label={openLabel(row)} title={openLabel(row)} onClick={() => onOpen(row)}>
        <Maximize2 size={14} />
      </IconButton>
    ),
  };
  const drawn = columns.map((column): Column<Line<Row>> => ({
    key: column.key,
    name: column.title,
    width: `minmax(${Math.min(Math.max(150, column.title.length * 9 + 55), 400)}px, 1fr)`,
    resizable: true,
    sortable: column.isSortable,
    editable: ({ row }) => isTyped(column, row),
    editorOptions: { closeOnExternalRowChange: false },
    headerCellClass: column.isNumber && !column.header ? classes.number : undefined,
    cellClass: ({ row }) =>
      [column.isNumber && classes.number, classes[column.mark?.(row) ?? ""]].filter(Boolean).join(" "),
    ...(column.header && { renderHeaderCell: ({ tabIndex }) => column.header?.(tabIndex) }),
    renderCell: ({ row: { row } }) => {
      const mark = column.mark?.(row);
      return (
        <>
          {column.show(row)}
          {mark && <VisuallyHidden>, {MARK_WORDS[mark]}</VisuallyHidden>}
        </>
      );
    },
    renderEditCell: (props) => <CellEditor {...props} of={column} />,
  }));

  const paste = (event: ClipboardEvent) => {
    const cells = pastedIn(event);
    const { row, column } = active.current;
    const staysInCell = event.target instanceof HTMLInputElement && !isBlock(cells);
    if (!onEnter || row < 0 || staysInCell || !event.clipboardData.types.includes("text/plain")) return;
    event.preventDefault();
    onEnter({ row, column: Math.max(column, 0), cells });
  };

  return (
    <div onPaste={paste}>
      <DataGrid
        key={columns.length} // or the columns that were there would keep their widths
        ref={grid}
        aria-label={label}
        className={classes.grid}
        columns={[opener, ...drawn]}
        rows={rows.map((row): Line<Row> => ({ row }))}
        rowKeyGetter={({ row }) => rowKey(row)}
        rowHeight={ROW_HEIGHT}
        sortColumns={sort ? [sort] : []}
        onSortColumnsChange={(sorts) => onSort?.(sorts.at(-1))}
        onActivePositionChange={({ rowIdx, column }) =>
          (active.current = { row: rowIdx, column: (column?.idx ?? 0) - 1 })
        }
        onRowsChange={(lines, { indexes: [row = 0], column }) => {
          const { row: seen, typed } = lines[row] ?? {};
          if (typed !== undefined) onEnter?.({ row, seen, column: column.idx - 1, cells: [[typed]] });
        }}
        // Without this, Ctrl+V would open the cell. The grid's own pasting takes one cell only.
        onCellPaste={({ row }) => row}
        onCellCopy={({ row: { row }, column }, event) => {
          const copied = columnAt(column.idx);
          if (!copied || event.target instanceof HTMLInputElement) return;
          event.clipboardData.setData("text/plain", asCopied(copied.text(row)));
          event.preventDefault();
        }}
        onCellDoubleClick={({ row: { row }, column }) => {
          const clicked = columnAt(column.idx);
          if (clicked && !isTyped(clicked, row)) onOpen(row);
        }}
        onCellKeyDown={(at, event) => {
          const column = columnAt(at.column?.idx);
          if (!column || !at.row || !at.column) return;
          const take = () => {
            event.preventGridDefault();
            event.preventDefault();
          };
          if (at.mode === "EDIT") {
            if (event.key !== "Enter" || event.nativeEvent.isComposing) return;
            take();
            at.onClose(true);
            grid.current?.setActivePosition({ idx: at.column.idx, rowIdx: at.rowIdx + 1 }, { shouldFocus: true });
          } else if (event.key === "Enter") {
            take();
            if (isTyped(column, at.row.row))
              at.setActivePosition({ idx: at.column.idx, rowIdx: at.rowIdx }, { enableEditor: true });
            else onOpen(at.row.row);
          } else if ((event.key === "Delete" || event.key === "Backspace") && isTyped(column, at.row.row)) {
            take();
            onEnter?.({ row: at.rowIdx, column: at.column.idx - 1, cells: [[""]] });
          }
        }}
        onScroll={({ currentTarget: { scrollTop, clientHeight, scrollHeight } }) => {
          if (scrollTop + 2 * clientHeight >= scrollHeight) onNearEnd?.();
        }}
      />
    </div>
  );
}
