import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readObj } from '../../src/formats/obj/obj.ts';
import { cutsOf } from '../../src/formats/text/pieces.ts';
import { binaryStl, torus, WRITERS } from '../support/mesh-files.ts';
import { meshOf, read } from '../support/models.ts';

/** As a file does, it spoils what it gave before with each new piece. */
function unread(bytes: Uint8Array) {
  const buffer = new Uint8Array(bytes.length);
  let given = 0;
  return {
    length: bytes.length,
    subarray(start, end) {
      const piece = bytes.subarray(start, end);
      buffer.fill(10, 0, given).set(piece);
      given = piece.length;
      return buffer.subarray(0, given);
    },
    whole: async () => bytes,
  };
}

test('a text is cut only after whole lines, and never after a backslash', () => {
  const text = 'v 1\r\nv 2 \\ \nv 3\rv 4  \nv 5\\\r\nv 6\n';
  const cuts = cutsOf(Buffer.from(text), 1);
  const pieces = cuts.slice(1).map((cut, i) => text.slice(cuts[i], cut));
  expect(pieces).toEqual(['v 1\r\n', 'v 2 \\ \nv 3\r', 'v 4  \n', 'v 5\\\r\nv 6\n']);
});

const USUAL_LINES = [
  ...['v 0 0 1', 'v 1.5 2 0', 'v 3 1 2 0.5 0.25 1', 'v 1,5 2,5 3', 'v nan 0 0', 'v 7 \\', 'vn 0 0 1', 'vt 0.5 1'],
  ...['f 1 2 3', 'f 2 3 4', 'f 1 2 3 4', 'f 1/1 2/2 3/1', 'f 1//1 3//1 4//9', 'f 1 2', 'f 1 2 \\\n4', 'F 4 2 1'],
  ...['l 1/1 2/1 3/1', 'l 2', 'p 1 4', 'g a', 'g b', 'g', 'o c', 's 1', 's off', 'usemtl red', 'usemtl blue', 'usemtl'],
  ...['mtllib a.mtl', 'mtllib missing.mtl', 'surf 0', '# note \\', ''],
];
const RARE_LINES = [
  'f -1 -2 -3',
  'f 1/-1 2/-1 3/-1',
  'f 1 2 9',
  'l 12',
  'f 0 1 2',
  'f 1 2 -50',
  'f 1 x 2',
  'v 1,500.25 0 0',
];
const LIBRARY = Buffer.from('newmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1\n');

const objText = fc
  .record({
    lines: fc.array(
      fc.oneof(
        { weight: 30, arbitrary: fc.constantFrom(...USUAL_LINES) },
        { weight: 1, arbitrary: fc.constantFrom(...RARE_LINES) },
      ),
      { minLength: 10, maxLength: 60, size: 'max' },
    ),
    vertexPlace: fc.nat(20),
    lineEnd: fc.constantFrom('\n', '\r\n', '\r'),
    ending: fc.constantFrom('', '\n', '\nf 1/1 2/', '\nv 1'),
  })
  .map(({ lines, vertexPlace, lineEnd, ending }) => {
    const all = lines.toSpliced(vertexPlace, 0, '', 'v 0 0 0', 'v 1 0 0', 'v 1 1 0', 'v 0 1 0');
    return Buffer.from((all.join('\n') + ending).replaceAll('\n', lineEnd));
  });

test('an OBJ file gives the same model or error however it is cut', async () => {
  const seen = { models: 0, errors: 0 };
  async function outcome(content, pieceBytes?: number) {
    const context = {
      readSideFile: async (name) => (name === 'a.mtl' ? LIBRARY : undefined),
      progress: async () => {},
    };
    return readObj(content, context, pieceBytes).then(
      ({ scene, notes }) => ({ mesh: scene.root.mesh, materials: scene.root.materials, notes }),
      ({ message }) => message,
    );
  }
  const property = fc.asyncProperty(objText, fc.integer({ min: 1, max: 80 }), async (bytes, size) => {
    const expected = await outcome(bytes);
    seen[typeof expected === 'string' ? 'errors' : 'models']++;
    expect(await outcome(unread(bytes), size)).toEqual(expected);
  });
  await fc.assert(property, { seed: 1, numRuns: 400 });
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(50);
});

test('an STL file of many pieces keeps every triangle, and a color in its last one', async () => {
  const shape = torus(40);
  const words = [];
  words[shape.faces.length - 1] = 0x801f;
  const corners = shape.faces.flat().flatMap((vertex) => shape.vertices[vertex].map(Math.fround));
  const binary = await meshOf(unread(binaryStl(shape, '', words)));
  const text = await read(unread(WRITERS['text.stl'](shape)));
  expect(text.notes).toEqual([]);
  for (const { positions, triangles } of [binary, text.scene.root.mesh]) {
    expect(positions.length).toBe(shape.vertices.length * 3);
    const found = [...triangles].flatMap((vertex) => [...positions.subarray(vertex * 3, vertex * 3 + 3)]);
    expect(found.join()).toBe(corners.join());
  }
  expect(binary.bodyColors.indices.findIndex((index) => index !== binary.bodyColors.indices[0])).toBe(
    corners.length / 3 - 3,
  );
});
