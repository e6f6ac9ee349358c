import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

export interface Sample {
  readonly name: string;
  readonly path: string;
}

/** `around` and `across` go from 0 to 1. */
function ringPoint(around: number, across: number): number[] {
  const [u, v] = [2 * Math.PI * around, 2 * Math.PI * across];
  const thickness = 0.62 + 0.1 * Math.sin(5 * u + v) * Math.cos(3 * v) + 0.015 * Math.sin(19 * u) * Math.sin(11 * v);
  const reach = 1 + thickness * Math.cos(v);
  return [reach * Math.cos(u), reach * Math.sin(u), 1.5 * thickness * Math.sin(v)];
}

/** Writes a fat, lumpy ring as an OBJ file of bare triangles, as a scanner would, with `4 × sides²` of them. */
export function writeRing(folder: string, sides: number): Sample {
  const rings = 2 * sides;
  const [vertices, faces]: string[][] = [[], []];
  const number = (ring: number, side: number) => (ring % rings) * sides + (side % sides) + 1;
  for (let ring = 0; ring < rings; ring++) {
    for (let side = 0; side < sides; side++) {
      const position = ringPoint(ring / rings, side / sides);
      vertices.push(`v ${position.map((value) => value.toFixed(6)).join(' ')}\n`);
      const [a, b, c, d] = [
        number(ring, side),
        number(ring + 1, side),
        number(ring + 1, side + 1),
        number(ring, side + 1),
      ];
      faces.push(`f ${a} ${b} ${c}\nf ${a} ${c} ${d}\n`);
    }
  }
  const path = join(folder, `ring-${sides}.obj`);
  writeFileSync(path, vertices.join('') + faces.join(''));
  return { name: `ring, ${(4 * sides * sides).toLocaleString('en-US')} triangles`, path };
}

/** Writes a scene of 10,000 instances of a ring of 64 triangles, in a block of 25 by 20 by 20. */
export function writeInstances(folder: string): Sample {
  writeRing(folder, 4);
  const scene = Array.from({ length: 10_000 }, (_, i) => ({
    use: 'ring',
    transform: [
      { rotate: [0, i * 7, 0] },
      { translate: [i % 25, Math.floor(i / 25) % 20, Math.floor(i / 500)].map((n) => n * 4) },
    ],
  }));
  const path = join(folder, 'instances.json');
  writeFileSync(path, JSON.stringify({ version: 1, define: { ring: { model: 'ring-4.obj' } }, scene }));
  return { name: '10,000 instances of 64 triangles', path };
}

/** Writes the ring as a binary PLY file, with `4 × sides²` triangles or as only its `2 × sides²` points. */
export function writeHugeRing(folder: string, sides: number, kind: 'triangles' | 'points'): Sample & { count: number } {
  const [rings, points] = [2 * sides, 2 * sides * sides];
  const triangles = kind === 'triangles' ? 2 * points : 0;
  const vertices = new Float32Array(points * 3);
  const faces = Buffer.alloc(triangles * 13, 3);
  const number = (ring: number, side: number) => (ring % rings) * sides + (side % sides);
  for (let i = 0; i < points; i++) {
    const [ring, side] = [Math.floor(i / sides), i % sides];
    vertices.set(ringPoint(ring / rings, side / sides), i * 3);
    if (triangles === 0) continue;
    const far = number(ring + 1, side + 1);
    [i, number(ring + 1, side), far, i, far, number(ring, side + 1)].forEach((vertex, k) => {
      faces.writeInt32LE(vertex, i * 26 + k * 4 + (k < 3 ? 1 : 2));
    });
  }
  const header = `ply\nformat binary_little_endian 1.0\nelement vertex ${points}
property float x\nproperty float y\nproperty float z
element face ${triangles}\nproperty list uchar int vertex_indices\nend_header\n`;
  const path = join(folder, `huge-${kind}.ply`);
  writeFileSync(path, Buffer.concat([Buffer.from(header), new Uint8Array(vertices.buffer), faces]));
  const count = triangles || points;
  return { name: `ring, ${count.toLocaleString('en-US')} ${kind}`, path, count };
}
