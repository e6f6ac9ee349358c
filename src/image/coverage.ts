/** A share of each pixel from 0 to 255, in rows from the top. */
export interface Mask {
  readonly width: number;
  readonly height: number;
  readonly shares: Uint8ClampedArray;
}

/**
 * How much of each pixel lies inside closed outlines. Each edge adds the signed area that it cuts off in the pixels that
 * it crosses, and a running sum along each row carries that to the pixels on its right.
 */
export class Coverage {
  readonly width: number;
  readonly height: number;
  /** Each pixel's share, less that of the pixel on its left. */
  private readonly steps: Float32Array;

  constructor(width: number, height: number) {
    this.width = width;
    this.height = height;
    this.steps = new Float32Array(width * height);
  }

  /** `points` are x and y in turn. They are scaled, and then moved to `x` and `y`. */
  addPolygon(points: readonly number[], x: number, y: number, scale: number): void {
    for (let a = points.length - 2, b = 0; b < points.length; a = b, b += 2) {
      this.addEdge(x + scale * points[a], y + scale * points[a + 1], x + scale * points[b], y + scale * points[b + 1]);
    }
  }

  private addEdge(ax: number, ay: number, bx: number, by: number): void {
    if (ay === by) return;
    const [top, bottom] = [Math.max(0, Math.min(ay, by)), Math.min(this.height, Math.max(ay, by))];
    const slope = (bx - ax) / (by - ay);
    for (let row = Math.floor(top); row < bottom; row++) {
      const from = Math.max(row, top);
      const to = Math.min(row + 1, bottom);
      const entry = ax + (from - ay) * slope;
      const exit = ax + (to - ay) * slope;
      this.addCrossing(row, Math.min(entry, exit), Math.max(entry, exit), by > ay ? to - from : from - to);
    }
  }

  /** The part of an edge that is in one row, where it goes down by `drop`. */
  private addCrossing(row: number, left: number, right: number, drop: number): void {
    const { width, steps } = this;
    for (let column = Math.floor(left); column <= right && column < width; column++) {
      const from = Math.max(column, left);
      const to = Math.min(column + 1, right);
      const part = right > left ? (drop * (to - from)) / (right - left) : drop;
      const shareOnLeft = (from + to) / 2 - column;
      steps[row * width + Math.max(0, column)] += part * (1 - shareOnLeft);
      if (column + 1 < width) steps[row * width + Math.max(0, column + 1)] += part * shareOnLeft;
    }
  }

  toMask(): Mask {
    const { width, height, steps } = this;
    const shares = new Uint8ClampedArray(width * height);
    for (let row = 0; row < height; row++) {
      for (let at = row * width, sum = 0; at < (row + 1) * width; at++) {
        sum += steps[at];
        shares[at] = 255 * Math.abs(sum);
      }
    }
    return { width, height, shares };
  }
}

/** Each pixel takes the largest share within `reach` pixels across and down. The mask needs that much empty border. */
export function widened(mask: Mask, reach: number): Mask {
  const spread = (shares: Uint8ClampedArray, stride: number): Uint8ClampedArray => {
    const wider = new Uint8ClampedArray(shares.length);
    for (let at = 0; at < shares.length; at++) {
      if (shares[at] === 0) continue;
      for (let to = at - reach * stride; to <= at + reach * stride; to += stride) {
        if (wider[to] < shares[at]) wider[to] = shares[at];
      }
    }
    return wider;
  };
  return { ...mask, shares: spread(spread(mask.shares, 1), mask.width) };
}
