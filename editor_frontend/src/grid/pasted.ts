// Cells as spreadsheet programs put them on the clipboard: tabs between cells, and quotes around a cell with a break.
const CELL = /(?:"((?:[^"]|"")*)"|([^\t\r\n]*))(\t|\r\n|\r|\n|$)/gy;

export function readPasted(text: string): string[][] {
  const rows: string[][] = [[]];
  for (const [, quoted, plain = "", end] of text.replace(/(\r\n|\r|\n)$/, "").matchAll(CELL)) {
    // Only a cell with a tab or a break in it is quoted by every program. In any other, the quotes are its own.
    const isWrapped = quoted !== undefined && /[\t\r\n]|""/.test(quoted);
    rows.at(-1)?.push(quoted === undefined ? plain : isWrapped ? quoted.replaceAll('""', '"') : `"${quoted}"`);
    if (!end) break;
    if (end !== "\t") rows.push([]);
  }
  return rows;
}

export const asCopied = (text: string) => (/[\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
