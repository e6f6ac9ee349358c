// The faces of voxels that touch empty space. They share their corners, so that the surface is closed.

import { inRuns, type Steps } from '../../base/steps.ts';
import type { MeshDraft } from '../../geometry/draft.ts';
import { checkPrimitiveCount } from '../limits.ts';

/** Room for the largest model, a border of empty cells, and so for the corners on its far sides. */
const SIDE = 258;
const STRIDES = [1, SIDE, SIDE * SIDE];

/** For each side of a cell: the step to the cell beyond it, and to its corners, counterclockwise from outside. */
const SIDES = STRIDES.flatMap((stride, axis) => {
  const [u, v] = [STRIDES[(axis + 1) % 3], STRIDES[(axis + 2) % 3]];
  return [
    { beyond: stride, steps: [stride, stride + u, stride + u + v, stride + v] },
    { beyond: -stride, steps: [0, v, u + v, u] },
  ];
});
const BEYOND = SIDES.map(({ beyond }) => beyond);

const cellOf = (voxels: Uint8Array, i: number): number =>
  voxels[4 * i] + 1 + SIDE * (voxels[4 * i + 1] + 1) + SIDE * SIDE * (voxels[4 * i + 2] + 1);

/** One grid serves all models of a file, and only the cells that are used are touched: time goes by the voxels. */
export class VoxelGrid {
  /** The colors that have been seen on a face. */
  readonly shownColors = new Set<number>();
  private readonly colors = new Uint8Array(SIDE ** 3);
  /** One more than the number of the position at a cell's lowest corner. */
  private readonly numbers = new Uint32Array(SIDE ** 3);
  private triangleCount = 0;

  /** `palette` is the values of the colors. */
  *surfaceOf(voxels: Uint8Array, palette: Float32Array): Steps<MeshDraft> {
    const { colors, numbers } = this;
    const count = voxels.length / 4;
    const cells = new Uint32Array(count);
    let cellCount = 0;
    yield* inRuns(count, (from, to) => {
      for (let i = from; i < to; i++) {
        const cell = cellOf(voxels, i);
        if (voxels[4 * i + 3] === 0) continue;
        if (colors[cell] === 0) cells[cellCount++] = cell;
        colors[cell] = voxels[4 * i + 3];
      }
    });
    let faceCount = 0;
    yield* inRuns(cellCount, (from, to) => {
      for (let i = from; i < to; i++) for (let k = 0; k < 6; k++) if (colors[cells[i] + BEYOND[k]] === 0) faceCount++;
    });
    this.triangleCount += 2 * faceCount;
    checkPrimitiveCount(this.triangleCount);

    const used: number[] = [];
    const corners = new Uint32Array(4 * faceCount);
    const indices = new Uint32Array(4 * faceCount);
    let at = 0;
    yield* inRuns(cellCount, (from, to) => {
      for (let i = from; i < to; i++) {
        const cell = cells[i];
        for (let k = 0; k < 6; k++) {
          if (colors[cell + BEYOND[k]] !== 0) continue;
          this.shownColors.add(colors[cell]);
          for (const step of SIDES[k].steps) {
            numbers[cell + step] ||= used.push(cell + step);
            indices[at] = colors[cell];
            corners[at++] = numbers[cell + step] - 1;
          }
        }
      }
    });
    for (let i = 0; i < cellCount; i++) colors[cells[i]] = 0;
    const positions = new Float32Array(3 * used.length);
    for (let i = 0; i < used.length; i++) {
      numbers[used[i]] = 0;
      for (let axis = 0; axis < 3; axis++) positions[3 * i + axis] = (Math.floor(used[i] / STRIDES[axis]) % SIDE) - 1;
    }
    const faceSizes = new Uint32Array(faceCount).fill(4);
    const bodyColors = { values: palette, indices };
    return { positions, corners, faceSizes, bodyColors, usesAllPositions: true, hasGoodPositions: true };
  }
}
