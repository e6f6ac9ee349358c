import { inRuns, type Steps } from '../base/steps.ts';

/**
 * Pieces of surface that are joined into groups: a union-find that also knows which pieces are wound against their
 * group's first one.
 */
export class OrientedUnionFind {
  /** A piece's index minus its parent's. Zero marks a root, so a new array needs no filling. */
  private readonly gaps: Uint32Array;
  /** 1 where a piece is wound against its parent. */
  private readonly flips: Uint8Array;
  /** Set by `rootOf`: 1 if the piece is wound against its root. */
  private flip = 0;

  constructor(count: number) {
    this.gaps = new Uint32Array(count);
    this.flips = new Uint8Array(count);
  }

  /** `flip` is 1 if the two are wound against each other. */
  join(a: number, b: number, flip: number): void {
    const rootA = this.rootOf(a);
    const flipA = this.flip;
    const rootB = this.rootOf(b);
    if (rootA === rootB) return;
    const later = Math.max(rootA, rootB);
    this.gaps[later] = Math.abs(rootA - rootB);
    this.flips[later] = flipA ^ this.flip ^ flip;
  }

  areJoined(a: number, b: number): boolean {
    return this.rootOf(a) === this.rootOf(b);
  }

  /** Ends the joining, and numbers the groups. */
  *grouped(): Steps<Grouping> {
    const { gaps, flips } = this;
    // A piece's group takes the place of its gap.
    const groupOf = gaps;
    let count = 0;
    yield* inRuns(gaps.length, (start, end) => {
      for (let piece = start; piece < end; piece++) {
        const parent = piece - gaps[piece];
        groupOf[piece] = parent === piece ? count++ : groupOf[parent];
        if (parent !== piece) flips[piece] ^= flips[parent];
      }
    });
    return { count, groupOf, flips };
  }

  /** With path halving: each piece on the way is pointed at its grandparent. */
  private rootOf(start: number): number {
    const { gaps, flips } = this;
    let piece = start;
    let flip = 0;
    while (gaps[piece] !== 0) {
      const parent = piece - gaps[piece];
      flips[piece] ^= flips[parent];
      flip ^= flips[piece];
      gaps[piece] += gaps[parent];
      piece -= gaps[piece];
    }
    this.flip = flip;
    return piece;
  }
}

export interface Grouping {
  readonly count: number;
  readonly groupOf: Uint32Array;
  /** 1 for each piece that is wound against the first of its group. */
  readonly flips: Uint8Array;
}
