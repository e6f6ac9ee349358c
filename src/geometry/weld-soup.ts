import { sharedArray } from '../base/shared-memory.ts';
import { RUN_LENGTH } from '../base/steps.ts';
import { LARGEST_COORDINATE } from './positions.ts';

/** Where the corners of triangles lie among bytes. Each is three little-endian float32, right after the last. */
export interface Soup {
  readonly view: DataView;
  readonly triangleCount: number;
  readonly firstByte: number;
  readonly bytesPerTriangle: number;
}

const NEGATIVE_ZERO = -0x8000_0000;
const MAGNITUDE = 0x7fff_ffff;
/** Without their signs, floats are in the order of their bits, and NaN comes last. */
const [LARGEST_BITS] = new Int32Array(Float32Array.of(LARGEST_COORDINATE).buffer);
/** The share of the slots that may be taken. */
const MOST_LOAD = 0.75;

/**
 * Turns a long list of corners into shared positions, a part of the list at a time. They are compared as whole numbers,
 * which is quicker than as floats and lets a NaN equal itself.
 */
export class Welder {
  /** Which position each corner has. */
  readonly corners: Uint32Array;
  /** False once a position may be no usable number. */
  hasGoodPositions = true;
  private readonly bits: Int32Array;
  private cornerCount = 0;
  private vertexCount = 0;
  /**
   * An open-addressed table of vertex + 1. A hash's high bits choose the slot, and the rest are kept above the vertex,
   * so that passing over another vertex seldom takes a look at its position, which would miss the cache.
   */
  private slots: Int32Array;

  constructor(triangleCount: number) {
    // The system provides the memory only as it is written to. A closed surface uses a sixth of it.
    this.bits = sharedArray(Int32Array, triangleCount * 9);
    this.corners = sharedArray(Uint32Array, triangleCount * 3);
    this.slots = emptySlots(triangleCount * MOST_LOAD + RUN_LENGTH * 6);
  }

  /** The distinct positions, in order of first use. */
  positions(): Float32Array {
    return new Float32Array(this.bits.buffer, 0, this.vertexCount * 3);
  }

  /** Returns the bits that are set in the last two bytes of any triangle, to spare an STL's reader a pass over those. */
  add({ view, triangleCount, firstByte, bytesPerTriangle }: Soup): number {
    let lastBits = 0;
    for (let first = 0; first < triangleCount; first += RUN_LENGTH) {
      if (this.vertexCount + RUN_LENGTH * 3 > this.slots.length * MOST_LOAD) this.grow();
      const end = Math.min(triangleCount, first + RUN_LENGTH) * bytesPerTriangle;
      lastBits |= this.addRun(view, first * bytesPerTriangle, end, firstByte, bytesPerTriangle);
    }
    return lastBits;
  }

  /** The one hot loop, which a load has to wait for the engine to compile, so it is kept small. */
  private addRun(view: DataView, start: number, end: number, firstByte: number, bytesPerTriangle: number): number {
    const { bits, corners, slots } = this;
    const shift = Math.clz32(slots.length) + 1;
    const mask = slots.length - 1;
    let { cornerCount, vertexCount } = this;
    let lastBits = 0;
    let largest = 0;
    for (let record = start; record < end; record += bytesPerTriangle) {
      for (let at = record + firstByte, last = at + 24; at <= last; at += 12) {
        let x = view.getInt32(at, true);
        let y = view.getInt32(at + 4, true);
        let z = view.getInt32(at + 8, true);
        if (x === NEGATIVE_ZERO) x = 0;
        if (y === NEGATIVE_ZERO) y = 0;
        if (z === NEGATIVE_ZERO) z = 0;
        const hash = hashOf(x, y, z);
        const tag = hash << (32 - shift);
        let vertex: number;
        for (let slot = hash >>> shift; ; slot = (slot + 1) & mask) {
          const entry = slots[slot];
          if (entry === 0) {
            vertex = vertexCount++;
            bits[vertex * 3] = x;
            bits[vertex * 3 + 1] = y;
            bits[vertex * 3 + 2] = z;
            slots[slot] = tag | vertexCount;
            largest = Math.max(largest, x & MAGNITUDE, y & MAGNITUDE, z & MAGNITUDE);
            break;
          }
          if ((entry & ~mask) !== tag) continue;
          vertex = (entry & mask) - 1;
          if (((bits[vertex * 3] ^ x) | (bits[vertex * 3 + 1] ^ y) | (bits[vertex * 3 + 2] ^ z)) === 0) break;
        }
        corners[cornerCount++] = vertex;
      }
      lastBits |= view.getUint16(record + bytesPerTriangle - 2, true);
    }
    this.cornerCount = cornerCount;
    this.vertexCount = vertexCount;
    if (largest >= LARGEST_BITS) this.hasGoodPositions = false;
    return lastBits;
  }

  /** Loose triangles have six times the vertices of a surface. */
  private grow(): void {
    const { bits } = this;
    const slots = emptySlots(this.slots.length * 2);
    const shift = Math.clz32(slots.length) + 1;
    for (let vertex = 0; vertex < this.vertexCount; vertex++) {
      const hash = hashOf(bits[vertex * 3], bits[vertex * 3 + 1], bits[vertex * 3 + 2]);
      let slot = hash >>> shift;
      while (slots[slot] !== 0) slot = (slot + 1) & (slots.length - 1);
      slots[slot] = (hash << (32 - shift)) | (vertex + 1);
    }
    this.slots = slots;
  }
}

/** A power of two of them. A fresh page that is read before it is written has to be mapped twice, hence the `fill`. */
const emptySlots = (least: number): Int32Array => new Int32Array(2 ** (32 - Math.clz32(least - 1))).fill(0);

const hashOf = (x: number, y: number, z: number): number =>
  Math.imul(x ^ (x >>> 15) ^ Math.imul(y ^ (y >>> 15), 0x2545f491) ^ Math.imul(z ^ (z >>> 15), 0x27d4eb2f), 0x61c88647);
