/**
 * A bitmap font, as scripts/font-plugin.js cuts it down. Each glyph is a line between newlines: its code point, its advance,
 * its left edge and its top above the baseline, then its rows in hex, all between spaces.
 */
declare module '*.bdf?subset' {
  const text: string;
  export default text;
}
