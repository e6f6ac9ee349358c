// Turns each chunk of an ES bundle into an async function, which bin/ttymesh.js runs.
// Unlike CommonJS, that allows `await` at the top, and makes each import a constant that V8 can build into its code.
import { readFileSync } from 'node:fs';
import { Script } from 'node:vm';
import { parseAst } from 'rolldown/parseAst';

function importAsConstants({ specifiers, source }) {
  const namespace = specifiers.find(({ type }) => type === 'ImportNamespaceSpecifier');
  const fields = specifiers.map(({ imported, local }) => `${imported?.name ?? 'default'}: ${local.name}`);
  return `const ${namespace?.local.name ?? `{ ${fields.join(', ')} }`} = await importModule(${source.raw});`;
}

/** An export is handed out once, so it must never be assigned. */
function exportAsFields({ specifiers, source }, assigned) {
  const variable = specifiers.find(({ local }) => assigned.has(local.name));
  if (variable) throw new Error(`another chunk uses the variable ${variable.local.name}: make it a constant`);
  const from = source ? `(await importModule(${source.raw})).` : '';
  return specifiers.map(({ exported, local }) => `chunkExports.${exported.name} = ${from}${local.name};`).join(' ');
}

function nodesIn(tree, nodes = []) {
  if (tree?.type) nodes.push(tree);
  if (tree && typeof tree === 'object') for (const branch of Object.values(tree)) nodesIn(branch, nodes);
  return nodes;
}

/** The variables of the top level that something assigns to. */
function assignedIn(body, nodes) {
  const variables = body.flatMap(({ kind, declarations = [] }) => (kind === 'const' ? [] : declarations));
  const targets = nodes
    .filter(({ type }) => type === 'AssignmentExpression' || type === 'UpdateExpression')
    .map(({ left, argument }) => left ?? argument)
    .filter(({ type }) => type !== 'MemberExpression');
  const names = new Set(nodesIn(targets).map(({ name }) => name));
  return new Set(variables.map(({ id }) => id.name).filter((name) => names.has(name)));
}

/** Each piece of module syntax, in order, with the text that replaces it. */
function editsOf({ body }) {
  const nodes = nodesIn(body);
  return nodes.flatMap((node) => {
    const { type, start, end } = node;
    if (type === 'ImportDeclaration') return { start, end, text: importAsConstants(node) };
    if (type === 'ExportNamedDeclaration') return { start, end, text: exportAsFields(node, assignedIn(body, nodes)) };
    if (type === 'ExportDefaultDeclaration')
      return { start, end: node.declaration.start, text: 'chunkExports.default = ' };
    if (type === 'ImportExpression') return { start, end: start + 'import'.length, text: 'importModule' };
    if (type === 'MetaProperty' && node.meta.name === 'import') return { start, end, text: 'importMeta' };
    return [];
  });
}

/** ASCII is read without decoding, and takes half the memory. */
const inAscii = (code) =>
  code.replace(/[^\0-\x7f]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** Chunks that import each other would wait for each other forever. */
function checkNoCycle(chunks, path) {
  for (const name of chunks[path.at(-1)]?.imports ?? []) {
    if (path.includes(name)) throw new Error(`chunks import each other: ${[...path, name].join(', ')}`);
    checkNoCycle(chunks, [...path, name]);
  }
}

export const chunkPlugin = {
  name: 'chunks as functions',
  // The hash in a chunk's name must tell it from the same chunk as a module, and stand for what this file does to it.
  augmentChunkHash: () => readFileSync(import.meta.filename, 'utf8'),
  // This hook comes after the bundler's own passes, which need a module.
  generateBundle(_, chunks) {
    for (const [name, chunk] of Object.entries(chunks)) {
      checkNoCycle(chunks, [name]);
      const code = editsOf(parseAst(chunk.code)).reduceRight(
        (code, { start, end, text }) => code.slice(0, start) + text + code.slice(end),
        chunk.code,
      );
      chunk.code = `(async function (importModule, importMeta, chunkExports) { 'use strict'; ${inAscii(code)}\n})`;
      // Module syntax of a form that is not known here fails now, and not when the chunk is first needed.
      new Script(chunk.code, { filename: name });
    }
  },
};
