/**
 * Pieces of surface that are joined into groups: a union-find that also knows which pieces are wound against their
 * group's first one.
 */
export class Pieces {
  /** Never above the piece itself. */
  private readonly parents: Uint32Array;
  /** 1 where a piece is wound against its parent. */
  private readonly turns: Uint8Array;
  /** Set by `rootOf`: 1 if the piece is wound against its root. */
  private turn = 0;

  constructor(count: number) {
    this.parents = new Uint32Array(count);
    for (let piece = 0; piece < count; piece++) this.parents[piece] = piece;
    this.turns = new Uint8Array(count);
  }

  /** `turn` is 1 if the two are wound against each other. */
  join(a: number, b: number, turn: number): void {
    const rootA = this.rootOf(a);
    const turnA = this.turn;
    const rootB = this.rootOf(b);
    if (rootA === rootB) return;
    const later = Math.max(rootA, rootB);
    this.parents[later] = Math.min(rootA, rootB);
    this.turns[later] = turnA ^ this.turn ^ turn;
  }

  /** Ends the joining, and numbers the groups. */
  finish(): Grouping {
    const { parents, turns } = this;
    let count = 0;
    for (let piece = 0; piece < parents.length; piece++) {
      const parent = parents[piece];
      parents[piece] = parent === piece ? count++ : parents[parent];
      if (parent !== piece) turns[piece] ^= turns[parent];
    }
    return { count, groupOf: parents, turns };
  }

  /** Halves the path on its way. */
  private rootOf(start: number): number {
    const { parents, turns } = this;
    let piece = start;
    let turn = 0;
    for (let parent = parents[piece]; parent !== piece; parent = parents[piece]) {
      turns[piece] ^= turns[parent];
      turn ^= turns[piece];
      piece = parents[piece] = parents[parent];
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
