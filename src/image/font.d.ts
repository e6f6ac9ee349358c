/**
 * A bitmap font, as scripts/font-plugin.js cuts it down. Each glyph is a line between newlines: its code point, its advance,
 * its left edge and its top above the baseline, then its rows in hex, all between spaces.
 */
declare module '*.bdf?subset' {
  const text: string;
  export default text;
}

/**
 * Where scripts/outline-plugin.js puts a font's outlines, as a URL from the module that imports this. In that gzipped
 * text each glyph is a line between newlines: its code point, a space, and an SVG path of M, L, Q and Z with y up.
 */
declare module '*.woff2?outlines' {
  const place: string;
  export default place;
}
