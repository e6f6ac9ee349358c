import { inRuns, type Steps } from '../../base/steps.ts';

/**
 * Pieces of surface that are joined into groups: a union-find that also knows which pieces are wound against their
 * group's first one.
 */
export class OrientedUnionFind {
  /** How far each piece's parent is before it. So all start as their own, in memory that is not yet touched. */
  private readonly gaps: Uint32Array;
  /** 1 where a piece is wound against its parent. */
  private readonly turns: Uint8Array;
  /** Set by `rootOf`: 1 if the piece is wound against its root. */
  private turn = 0;

  constructor(count: number) {
    this.gaps = new Uint32Array(count);
    this.turns = new Uint8Array(count);
  }

  /** `turn` is 1 if the two are wound against each other. */
  join(a: number, b: number, turn: number): void {
    const rootA = this.rootOf(a);
    const turnA = this.turn;
    const rootB = this.rootOf(b);
    if (rootA === rootB) return;
    const later = Math.max(rootA, rootB);
    this.gaps[later] = Math.abs(rootA - rootB);
    this.turns[later] = turnA ^ this.turn ^ turn;
  }

  /** Ends the joining, and numbers the groups. */
  *grouped(): Steps<Grouping> {
    const { gaps, turns } = this;
    // A piece's group takes the place of its gap.
    const groupOf = gaps;
    let count = 0;
    yield* inRuns(gaps.length, (start, end) => {
      for (let piece = start; piece < end; piece++) {
        const parent = piece - gaps[piece];
        groupOf[piece] = parent === piece ? count++ : groupOf[parent];
        if (parent !== piece) turns[piece] ^= turns[parent];
      }
    });
    return { count, groupOf, turns };
  }

  /** Halves the path on its way. */
  private rootOf(start: number): number {
    const { gaps, turns } = this;
    let piece = start;
    let turn = 0;
    while (gaps[piece] !== 0) {
      const parent = piece - gaps[piece];
      turns[piece] ^= turns[parent];
      turn ^= turns[piece];
      gaps[piece] += gaps[parent];
      piece -= gaps[piece];
    }
    this.turn = turn;
    return piece;
  }
}

export interface Grouping {
  readonly count: number;
  readonly groupOf: Uint32Array;
  /** 1 for each piece that is wound against the first of its group. */
  readonly turns: Uint8Array;
}
