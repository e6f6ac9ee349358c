import { inStretches, type Work } from './work.ts';

/** Where the corners of triangles lie among bytes. Each is three little-endian float32, right after the last. */
export interface Soup {
  readonly view: DataView;
  readonly triangleCount: number;
  readonly firstByte: number;
  readonly bytesPerTriangle: number;
}

const NEGATIVE_ZERO = -0x8000_0000;

/**
 * Turns a long list of corners into shared positions. They are compared as whole numbers, which is quicker than as
 * floats and lets a NaN equal itself.
 */
class Welder {
  readonly bits: Int32Array;
  readonly corners: Uint32Array;
  vertexCount = 0;
  private readonly soup: Soup;
  /** A chained hash table of vertex + 1: the latest in each bucket, and the one before each vertex in its bucket. */
  private readonly latest: Int32Array;
  private readonly earlier: Int32Array;

  constructor(soup: Soup) {
    const { triangleCount } = soup;
    this.soup = soup;
    // The system provides the memory only as it is written to. A closed surface uses a sixth of it.
    this.bits = new Int32Array(triangleCount * 9);
    this.earlier = new Int32Array(triangleCount * 3);
    this.corners = new Uint32Array(triangleCount * 3);
    this.latest = new Int32Array(2 ** (32 - Math.clz32(triangleCount | 1)));
  }

  /** A chain starts with its latest vertex, which is the likeliest: faces that touch tend to be close in a file. */
  add(firstCorner: number, endCorner: number): void {
    const { bits, corners, latest, earlier } = this;
    const { view, firstByte, bytesPerTriangle } = this.soup;
    const shift = Math.clz32(latest.length) + 1;
    let { vertexCount } = this;
    let at = firstByte + (firstCorner / 3) * bytesPerTriangle;
    for (let corner = firstCorner; corner < endCorner; at += bytesPerTriangle - 36) {
      for (const end = corner + 3; corner < end; corner++, at += 12) {
        const x = withoutNegativeZero(view.getInt32(at, true));
        const y = withoutNegativeZero(view.getInt32(at + 4, true));
        const z = withoutNegativeZero(view.getInt32(at + 8, true));
        const bucket = (mixed(x, 0x2545f491) ^ mixed(y, 0x61c88647) ^ mixed(z, 0x27d4eb2f)) >>> shift;
        let vertex = latest[bucket] - 1;
        while (vertex >= 0 && (bits[vertex * 3] !== x || bits[vertex * 3 + 1] !== y || bits[vertex * 3 + 2] !== z)) {
          vertex = earlier[vertex] - 1;
        }
        if (vertex < 0) {
          vertex = vertexCount++;
          bits[vertex * 3] = x;
          bits[vertex * 3 + 1] = y;
          bits[vertex * 3 + 2] = z;
          earlier[vertex] = latest[bucket];
          latest[bucket] = vertexCount;
        }
        corners[corner] = vertex;
      }
    }
    this.vertexCount = vertexCount;
  }
}

const withoutNegativeZero = (bits: number): number => (bits === NEGATIVE_ZERO ? 0 : bits);
const mixed = (bits: number, factor: number): number => Math.imul(bits ^ (bits >> 15), factor);

/** The distinct positions, and which of them each corner has. */
export function* weldCorners(soup: Soup): Work<{ positions: Float32Array; corners: Uint32Array }> {
  const welder = new Welder(soup);
  yield* inStretches(0, soup.triangleCount * 3, (from, to) => welder.add(from, to));
  return { positions: new Float32Array(welder.bits.buffer, 0, welder.vertexCount * 3), corners: welder.corners };
}
