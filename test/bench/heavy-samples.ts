// Inputs that are small in triangles and heavy in some other way. Each function gives the path of what it wrote.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { PNG } from 'pngjs';
import { createImage, type Image } from '../../src/image/image.ts';
import { chunk, uint32s } from '../../src/image/png.ts';
import { encoded } from '../support/codecs.ts';
import { GltfBuilder } from '../support/gltf.ts';

function written(folder: string, name: string, content: string | Uint8Array): string {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

const CUBE_FACES = ['0462', '1375', '0154', '2673', '0231', '4576'];

/** The faces of a unit cube, as lines of an OBJ file that has four texture coordinates. */
function cubeAt(x: number, y: number): string {
  const corners = Array.from({ length: 8 }, (_, k) => `v ${x + (k & 1)} ${y + ((k >> 1) & 1)} ${k >> 2}\n`);
  const faces = CUBE_FACES.map((face) => `f ${[...face].map((corner, k) => `${+corner - 8}/${k + 1}`).join(' ')}\n`);
  return corners.join('') + faces.join('');
}

const UNIT_SQUARE = 'vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n';

export const writeCube = (folder: string, name = 'cube.obj'): string =>
  written(folder, name, UNIT_SQUARE + cubeAt(0, 0));

/** Tiles with soft shading, fine lines and a little grain. */
function paintedImage(side: number): Image {
  const image = createImage(side, side);
  for (let y = 0, at = 0, random = 1; y < side; y++) {
    for (let x = 0; x < side; x++, at += 4) {
      random = (Math.imul(random, 1664525) + 1013904223) | 0;
      const light = x % 128 < 3 || y % 128 < 3 ? 40 : 150 + 60 * Math.sin(x / 97) * Math.cos(y / 61);
      const grain = random >>> 28 === 0 ? (random >>> 24) & 15 : 0;
      image.data[at] = light + grain;
      image.data[at + 1] = (light * (((x >> 9) + (y >> 9)) % 2 ? 0.8 : 0.5) + grain) | 0;
      image.data[at + 2] = (200 * y) / side + grain;
      image.data[at + 3] = 255;
    }
  }
  return image;
}

/** Stripes in RGB, stored loosely enough that the file is not refused as a bomb. */
function hugePng(side: number): Uint8Array {
  const rows = Buffer.alloc((3 * side + 1) * side);
  for (let y = 0; y < side; y++) {
    const start = y * (3 * side + 1) + 1;
    rows.fill(Uint8Array.of(y >> 6, 255 - (y >> 6), y & 512 ? 200 : 50), start, start + 3 * side);
    for (let x = 0; x < 3 * side; x += 199) rows[start + x] = Math.imul(x + 1, y + 12_345) >> 9;
  }
  const header = chunk('IHDR', uint32s(side, side), Uint8Array.of(8, 2, 0, 0, 0));
  const pixels = chunk('IDAT', deflateSync(rows, { level: 1 }));
  return Buffer.concat([Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'), header, pixels, chunk('IEND')]);
}

const PICTURES = {
  png: (side: number) => PNG.sync.write({ ...paintedImage(side) }, { filterType: 4, colorType: 2, deflateStrategy: 0 }),
  jpg: (side: number) =>
    encoded('jpeg', 'mozjpeg_enc', paintedImage(side), { quality: 85, baseline: true, progressive: false }),
  'huge.png': hugePng,
};

/** A wall of cubes, each with its own copy of one picture. */
export async function writeTextured(folder: string, count: number, side: number, kind: keyof typeof PICTURES) {
  const picture = await PICTURES[kind](side);
  const names = Array.from({ length: count }, (_, i) => `${i}.${kind}`);
  for (const name of names) written(folder, name, picture);
  written(folder, `${kind}.mtl`, names.map((name) => `newmtl ${name}\nmap_Kd ${name}\n`).join(''));
  const cubes = names.map((name, i) => `usemtl ${name}\n${cubeAt(1.2 * (i % 4), 1.2 * (i >> 2))}`);
  return written(folder, `${kind}.obj`, `mtllib ${kind}.mtl\n${UNIT_SQUARE}${cubes.join('')}`);
}

/** Panes of glass, one behind the other. */
export function writeLayers(folder: string, count: number): string {
  written(folder, 'glass.mtl', 'newmtl glass\nKd 0.4 0.7 0.9\nd 0.3\n');
  const pane = (z: number): string => `v 0 0 ${z}\nv 4 0 ${z}\nv 4 3 ${z}\nv 0 3 ${z}\nf -4 -3 -2 -1\n`;
  const panes = Array.from({ length: count }, (_, i) => pane(i / count / 2));
  return written(folder, 'layers.obj', `mtllib glass.mtl\nusemtl glass\n${panes.join('')}`);
}

/** It stands along y, and each end is a fan of triangles. */
export function writePrism(folder: string, sides: number): string {
  const lines = ['v 0 0 0', 'v 0 2 0'];
  const corner = (side: number, isTop: number): number => 3 + 2 * (side % sides) + isTop;
  for (let side = 0; side < sides; side++) {
    const [x, z] = [Math.cos, Math.sin].map((wave) => wave((2 * Math.PI * side) / sides).toFixed(8));
    lines.push(`v ${x} 0 ${z}`, `v ${x} 2 ${z}`);
  }
  for (let side = 0; side < sides; side++) {
    const [a, b, c, d] = [corner(side, 0), corner(side, 1), corner(side + 1, 1), corner(side + 1, 0)];
    lines.push(`f ${a} ${b} ${c} ${d}`, `f 1 ${a} ${d}`, `f 2 ${c} ${b}`);
  }
  return written(folder, 'prism.obj', `${lines.join('\n')}\n`);
}

/** A tube with `sides²` vertices, which two bones bend back and forth. */
export function writeSkinned(folder: string, sides: number): string {
  const [positions, joints, weights, indices]: number[][] = [[], [], [], []];
  for (let ring = 0; ring < sides; ring++) {
    for (let side = 0; side < sides; side++) {
      const [height, angle] = [ring / (sides - 1), (2 * Math.PI * side) / sides];
      const [here, next] = [side, (side + 1) % sides].map((each) => ring * sides + each);
      positions.push(Math.cos(angle), 4 * height, Math.sin(angle));
      joints.push(0, 1, 0, 0);
      weights.push(1 - height, height, 0, 0);
      if (ring + 1 < sides) indices.push(here, here + sides, next, next, here + sides, next + sides);
    }
  }
  const file = new GltfBuilder();
  const attributes = {
    JOINTS_0: file.accessor('VEC4', Uint8Array.from(joints)),
    WEIGHTS_0: file.accessor('VEC4', weights),
  };
  file.show({ positions, attributes, indices: file.accessor('SCALAR', Uint32Array.from(indices)) }, { skin: 0 });
  file.json.nodes.push({ children: [2] }, {});
  file.animate(2, 'rotation', [0, 2, 4], 'VEC4', [0, 0, 0, 1, 0, 0, 0.4, Math.sqrt(0.84), 0, 0, 0, 1]);
  return written(folder, 'skinned.glb', file.with({ skins: [{ joints: [1, 2] }] }).glb());
}

export function writeCubes(folder: string, count: number): string {
  mkdirSync(join(folder, 'cubes'));
  for (let i = 0; i < count; i++) writeCube(folder, `cubes/${i}.obj`);
  return join(folder, 'cubes');
}
