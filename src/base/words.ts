// Counts in words.

/** With commas between thousands. `toLocaleString` would load locale data, at a cost to every start. */
export const grouped = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ',');

/** Such as `1 face` or `2,500 faces`. */
export const counted = (count: number, noun: string, plural = `${noun}s`): string =>
  `${grouped(count)} ${count === 1 ? noun : plural}`;
