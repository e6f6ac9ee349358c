import { inRuns, type Steps } from './steps.ts';

/** Where the corners of triangles lie among bytes. Each is three little-endian float32, right after the last. */
export interface Soup {
  readonly view: DataView;
  readonly triangleCount: number;
  readonly firstByte: number;
  readonly bytesPerTriangle: number;
}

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
  add(firstTriangle: number, endTriangle: number): void {
    const { bits, corners, latest, earlier } = this;
    const { view, firstByte, bytesPerTriangle } = this.soup;
    const shift = Math.clz32(latest.length) + 1;
    let { vertexCount } = this;
    for (let triangle = firstTriangle, corner = triangle * 3; triangle < endTriangle; triangle++) {
      for (let at = firstByte + triangle * bytesPerTriangle, end = at + 36; at < end; at += 12) {
        let x = view.getInt32(at, true);
        let y = view.getInt32(at + 4, true);
        let z = view.getInt32(at + 8, true);
        // Negative zero is zero.
        if (x << 1 === 0) x = 0;
        if (y << 1 === 0) y = 0;
        if (z << 1 === 0) z = 0;
        const bucket =
          Math.imul(
            x ^ (x >>> 15) ^ Math.imul(y ^ (y >>> 15), 0x2545f491) ^ Math.imul(z ^ (z >>> 15), 0x27d4eb2f),
            0x61c88647,
          ) >>> shift;
        let vertex = -1;
        for (let next = latest[bucket]; next > 0 && vertex < 0; next = earlier[next - 1]) {
          if (((bits[next * 3 - 3] ^ x) | (bits[next * 3 - 2] ^ y) | (bits[next * 3 - 1] ^ z)) === 0) vertex = next - 1;
        }
        if (vertex < 0) {
          vertex = vertexCount++;
          bits[vertex * 3] = x;
          bits[vertex * 3 + 1] = y;
          bits[vertex * 3 + 2] = z;
          earlier[vertex] = latest[bucket];
          latest[bucket] = vertexCount;
        }
        corners[corner++] = vertex;
      }
    }
    this.vertexCount = vertexCount;
  }
}

/** The distinct positions, and which of them each corner has. */
export function* weldCorners(soup: Soup): Steps<{ positions: Float32Array; corners: Uint32Array }> {
  const welder = new Welder(soup);
  yield* inRuns(soup.triangleCount, (from, to) => welder.add(from, to));
  return { positions: new Float32Array(welder.bits.buffer, 0, welder.vertexCount * 3), corners: welder.corners };
}
