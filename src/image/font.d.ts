/** The file's text, which the bundler puts in place of the import. */
declare module '*.bdf?raw' {
  const text: string;
  export default text;
}
