const MOST_HEADER_LINES = 30;

const ROW_OF_NUMBERS = /^[\s"]*(?:[a-z]\w*[\s,;"]+)?[-+.\d][-+.,;"\s\dena]*$/i;

/** Whether the start of a text is, after a short header, all rows of three or more numbers. */
export function looksLikePoints(head: string): boolean {
  const lines = head.split(/[\r\n]+/).filter((line) => line.trim() !== '');
  const widths = lines.map((line) =>
    ROW_OF_NUMBERS.test(line.slice(0, 400)) ? (line.match(/[.\d]+(e[-+]?\d+)?/gi)?.length ?? 0) : 0,
  );
  const first = widths.findIndex((width) => width >= 3);
  // The sample may end within a row.
  const rows = widths.slice(first, Math.max(first + 1, widths.length - 1));
  return first >= 0 && first <= MOST_HEADER_LINES && rows.length > first && rows.every((width) => width >= 3);
}
