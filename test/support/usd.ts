import { readModel } from '../../src/formats/read-model.ts';

export const usda = (body, header = '') => `#usda 1.0\n(\n${header}\n)\n${body}\n`;

/** A triangle with a corner at 1, 2 and 4 along each axis. */
export const triangle = (name = 'T', more = '') => `def Mesh "${name}" {
  point3f[] points = [(1, 0, 0), (0, 2, 0), (0, 0, 4)]
  int[] faceVertexCounts = [3]
  int[] faceVertexIndices = [0, 1, 2]
  ${more}
}`;

export const moved = (x) =>
  `double3 xformOp:translate = (${x}, 0, 0)\n uniform token[] xformOpOrder = ["xformOp:translate"]`;

/** `files` are the side files. One that is an error is thrown. */
export const readWith = (content, files = {}, mention = undefined) =>
  readModel(Buffer.from(content), '', {
    progress: async () => {},
    async readSideFile(name) {
      if (files[name] instanceof Error) throw files[name];
      return files[name] && Buffer.from(files[name]);
    },
    readModel: () => Promise.reject(new Error('no models')),
    mention,
  });

const bytesOf = (typed) => Buffer.from(typed.buffer);
const int32s = (...values) => bytesOf(Int32Array.from(values));
const int64s = (...values) => bytesOf(BigInt64Array.from(values, BigInt));

/** LZ4 that is all one literal, after its size. */
function lz4(bytes) {
  const rest = bytes.length - 15;
  const length = rest < 0 ? [bytes.length << 4] : [0xf0, ...Array(Math.floor(rest / 255)).fill(255), rest % 255];
  return Buffer.concat([int64s(1 + length.length + bytes.length), Buffer.from([0, ...length]), bytes]);
}

/** Every difference takes four bytes. */
const packed = (values) =>
  lz4(
    Buffer.concat([
      int32s(0),
      Buffer.alloc((values.length + 3) >> 2, 255),
      int32s(...values.map((v, i) => v - (values[i - 1] ?? 0))),
    ]),
  );

/** A binary layer whose one prim, /A, references /T in `asset`, and is moved by 0.5 along x in half precision. */
export function crateWithReference(asset) {
  const tokens = ['', 'A', 'T', asset, 'primChildren', 'specifier', 'references', 'properties', 'default'];
  tokens.push('xformOp:translate', 'xformOpOrder');
  const token = (name) => tokens.indexOf(name);
  const chunks = [Buffer.alloc(88)];
  function put(...parts) {
    const start = Buffer.concat(chunks).length;
    chunks.push(...parts);
    return start;
  }
  const stored = (type, ...parts) => [put(...parts), type << 16];
  const names = (...list) => [int64s(list.length), int32s(...list.map(token))];
  const reference = [Buffer.of(32), int64s(1), int32s(0, 4), bytesOf(Float64Array.of(0, 1)), int64s(0)];
  const fields = [
    ['primChildren', stored(41, ...names('A'))],
    ['specifier', [0, (0x4000 | 42) << 16]],
    ['references', stored(35, ...reference)],
    ['properties', stored(41, ...names('xformOp:translate', 'xformOpOrder'))],
    ['default', stored(25, bytesOf(Uint16Array.of(0x3800, 0, 0)))],
    ['default', stored(0x8000 | 11, ...names('xformOp:translate'))],
  ];
  const text = Buffer.from(`${tokens.join('\0')}\0`);
  const elements = [0, token('A'), -token('xformOp:translate'), -token('xformOpOrder'), token('T')];
  const sections = {
    TOKENS: [int64s(tokens.length, text.length), lz4(text)],
    STRINGS: [int64s(1), int32s(token(asset))],
    FIELDS: [
      int64s(6),
      packed(fields.map(([name]) => token(name))),
      lz4(int32s(...fields.flatMap(([, value]) => value))),
    ],
    FIELDSETS: [int64s(10), packed([0, -1, 1, 2, 3, -1, 4, -1, 5, -1])],
    // Paths that are counted and not stored stand for the empty one.
    PATHS: [int64s(9, 5), packed([0, 1, 2, 3, 4]), packed(elements), packed([-1, 3, 0, -2, -2])],
    SPECS: [int64s(4), packed([0, 1, 2, 3]), packed([0, 2, 6, 8]), packed([7, 6, 1, 1])],
  };
  const contents = Object.entries(sections).flatMap(([name, parts]) => [
    Buffer.from(name.padEnd(16, '\0')),
    int64s(put(...parts), Buffer.concat(parts).length),
  ]);
  Buffer.concat([Buffer.from('PXR-USDC\0\x08\0\0\0\0\0\0'), int64s(put(int64s(6), ...contents))]).copy(chunks[0]);
  return Buffer.concat(chunks);
}
