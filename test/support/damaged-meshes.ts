import assert from 'node:assert/strict';
import { InputError } from '../../src/base/errors.ts';
import { binaryOff, binaryStl, torus, WRITERS } from './mesh-files.ts';
import { assertSound, read } from './models.ts';
import { SCAN_SAMPLES } from './scan-files.ts';
import { SPLAT_SAMPLES } from './splat-files.ts';
import { VTK_SAMPLES } from './vtk-files.ts';

const PYRAMID = {
  vertices: [
    [0, 0, 0],
    [1, 0, 0],
    [0, 1, 0],
    [0, 0, 1],
  ],
  faces: [
    [0, 2, 1],
    [0, 1, 3],
    [1, 2, 3],
  ],
};
const MTL = 'newmtl a\nKd 1 0 0\nKs 1 1 1\nNs 20\nd 0.5\nmap_Kd -s 2 2 -clamp on a.png\nnewmtl b\nPm 1\nKe 0 1 0\n';

/** Small files that between them use every feature of the readers of single meshes. */
export const SAMPLES: Record<string, Buffer> = {
  ...Object.fromEntries(
    Object.keys(WRITERS)
      .filter((name) => !/glb|3mf/.test(name))
      .map((name) => [name, WRITERS[name](PYRAMID)]),
  ),
  ...SCAN_SAMPLES,
  ...SPLAT_SAMPLES,
  ...VTK_SAMPLES,
  'colors.stl': binaryStl(
    { ...torus(2), faces: torus(2).faces.slice(0, 3) },
    'COLOR=\x80\x40\x20\xff',
    [31, 0x8000, 992],
  ),
  'rich.obj': Buffer.from(
    'mtllib a.mtl\nv 0 0 0 1 0 0\nv 2 0 0\nv 2 2 0\nv 1 .5 0\nv 0 2e0 0\nv nan 0 0\nvt 0 1\nvn 0 0 1\nusemtl a\ns 1\n' +
      'f 1/1/1 2//1 3/1 \\\n4 5\ng two\nusemtl b\nf -1 -2 -3\nl 1 2 3\np 4\nusemtl a\ns off\nf 1 2 3\n',
  ),
  'rich.mtl': Buffer.from(MTL),
  'rich.ply': Buffer.from(
    'ply\nformat ascii 1.0\ncomment TextureFile a.png\nelement vertex 4\nproperty float x\nproperty float y\n' +
      'property float z\nproperty float s\nproperty float t\nelement face 2\nproperty list uchar int vertex_index\n' +
      'property list uchar float texcoord\nproperty int texnumber\nproperty uchar r\nproperty uchar g\nproperty uchar b\n' +
      'element edge 1\nproperty int vertex1\nproperty int vertex2\nend_header\n0 0 0 0 0\n1 0 0 1 0\n1 1 0 1 1\n' +
      '0 1 1 0 1\n3 0 1 2 6 0 0 1 0 1 1 0 9 9 9\n4 0 1 2 3 0 -1 255 0 0\n0 3\n',
  ),
  'strips.ply': Buffer.from(
    'ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\nproperty float red\n' +
      'property float green\nproperty float blue\nelement tristrips 1\nproperty list int int vertex_indices\n' +
      'end_header\n0 0 0 1 0 0\n1 0 0 1 1 0\n0 1 0 0 0 1\n1 1 0 1 1 1\n8 0 1 2 3 -1 3 2 0\n',
  ),
  'rich.off': Buffer.from(
    'CNOFF 3 3 0\n0 0 0 0 0 1 1 0 0 1\n1 0 0 0 0 1 0 1 0 1\n0 1 0 0 0 1 0 0 1 1\n3 0 1 2\n2 0 1\n1 2\n',
  ),
  'binary.off': binaryOff('OFF', [3, 1, 0, ...'000100010', 3, 0, 1, 2, 3, ...'100']),
  'faces.off': Buffer.from('OFF\n4 2 0\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n3 0 1 2\n4 0 1 2 3 255 0 0\n'),
  'rich.xyz': Buffer.from('id;x;y;z;r;g;b\n1;0,5;0;0;255;0;0\n2;1,5;2;0;0;255;0\n3;0;1;7;0;0;255\n'),
  'normals.xyz': Buffer.from('0 0 0 9 255 0 0 0 0 -1\n1 2 3 9 0 255 0 .6 .8 0\n'),
};

/** Throws unless the bytes, in place of the named sample, give a sound model or one clear line. */
export async function assertSoundOrRefused(name: string, bytes: Uint8Array): Promise<void> {
  const reading = name.endsWith('.mtl')
    ? read(SAMPLES['rich.obj'], '.obj', { 'a.mtl': bytes })
    : read(bytes, name.slice(name.indexOf('.')), { 'a.mtl': MTL, ...(bytes.length % 2 ? { 'a.png': 'x' } : {}) });
  try {
    const { root } = (await reading).scene;
    assertSound(root);
    for (const { bodyColor, surfaceColor, emission, specularity, roughness, opacity } of root.materials) {
      assert([...bodyColor, ...surfaceColor, ...emission, specularity, roughness, opacity].every(Number.isFinite));
    }
  } catch (error) {
    if (error instanceof InputError && /^.{10,200}$/.test(error.message)) return;
    throw new Error(`${name} as ${JSON.stringify(Buffer.from(bytes).toString('latin1'))}`, { cause: error });
  }
}

const WORDS = [
  '',
  ' ',
  '\n',
  '\r',
  '-',
  '/',
  '\\',
  '#',
  ',',
  '0',
  '1',
  '-1',
  'nan',
  '1e99',
  '4294967296',
  '99999999',
  '\xff\xff\xff\x7f',
];

/** A Lehmer generator. It returns whole numbers below `bound`. */
export function seededRandom(seed: number) {
  let state = (seed % 2147483646) + 1;
  return (bound: number) => {
    state = (state * 48271) % 2147483647;
    return state % bound;
  };
}

/** One to four changes: a byte, a troublesome word in place of a few bytes, or a stretch repeated or left out. */
export function corrupt(sample: Buffer, random: (bound: number) => number): Buffer {
  let text = sample.toString('latin1');
  for (let changes = 1 + random(4); changes > 0; changes--) {
    const at = random(text.length + 1);
    const [insert, removed] = [
      [String.fromCharCode(random(256)), 1],
      [WORDS[random(WORDS.length)], random(3)],
      [WORDS[random(WORDS.length)], 1],
      [text.substr(random(text.length + 1), random(40)), 0],
      ['', random(30)],
    ][random(5)] as [string, number];
    text = text.slice(0, at) + insert + text.slice(at + removed);
  }
  return Buffer.from(text, 'latin1');
}
