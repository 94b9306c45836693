/**
 * Lines up rows of cells. The last column is left as long as it is. Text that may hold wide characters needs
 * a `widthOf`; the library for that is too slow to load for every command.
 */
export function columns(rows: string[][], widthOf = (cell: string): number => cell.length): string {
  const widths = (rows[0] ?? []).map((_, index) =>
    rows.reduce((widest, row) => Math.max(widest, widthOf(row[index] ?? '')), 0),
  );
  const pad = (cell: string, index: number): string => cell + ' '.repeat((widths[index] ?? 0) - widthOf(cell));
  return rows.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}
