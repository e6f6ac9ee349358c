// Pictures of huge pixels. Here x runs to the right and y down, in pixels, so the first one's center is (0.5, 0.5).

import { createMesh } from '../../geometry/mesh.ts';
import { type Rgb, WHITE } from '../../image/color.ts';
import { scale, type Vec3 } from '../../math/vector.ts';
import type { LessonPane } from '../lesson.ts';
import { GRAY, line, type Mark } from './marks.ts';
import { FLAT_VIEW } from './plot.ts';
import { part, sceneOf } from './shapes.ts';
import { STAGE, UNLIT } from './stage.ts';

export type GridPoint = readonly [x: number, y: number];

/** The zoom fills the margin that a fitted picture has. */
const VIEW = { ...UNLIT, ...FLAT_VIEW, style: 'solid', bodyColor: undefined, zoom: 1 / 0.96 } as const;

export class HugePixels {
  private readonly across: number;
  private readonly down: number;
  /** Of all pixels, row by row. */
  readonly centers: readonly GridPoint[];

  /** No taller than wide, and with an even number of rows, as a cell of text holds two. */
  constructor(across: number, down: number) {
    [this.across, this.down] = [across, down];
    this.centers = Array.from({ length: across * down }, (_, i) => [(i % across) + 0.5, Math.floor(i / across) + 0.5]);
  }

  /** Where a point of the grid is in the pane's scene. A mark with a greater z lies over the others. */
  readonly place = ([x, y]: GridPoint, z = 0.1): Vec3 => [
    (2 * x - this.across) / this.down,
    1 - (2 * y) / this.down,
    z,
  ];

  outline(color: Rgb, ...corners: GridPoint[]): Mark {
    return line(color, ...[...corners, corners[0]].map((corner) => this.place(corner)));
  }

  /** Pixels without a color are checkered, so that they can be counted. */
  pane(colorAt: (center: GridPoint, index: number) => Rgb | undefined, marks: readonly Mark[] = []): LessonPane {
    const { across, down, centers, place } = this;
    const positions = new Float32Array(12 * centers.length);
    const colors = new Float32Array(positions.length);
    const triangles = new Uint32Array(6 * centers.length);
    for (const [i, [x, y]] of centers.entries()) {
      const color = colorAt([x, y], i) ?? scale(STAGE, (x + y) % 2 ? 0.7 : 1.4);
      for (const [k, [dx, dy]] of CORNERS.entries()) {
        positions.set(place([x + dx, y + dy], 0), 12 * i + 3 * k);
        colors.set(color, 12 * i + 3 * k);
      }
      for (const [k, corner] of [0, 1, 2, 0, 2, 3].entries()) triangles[6 * i + k] = 4 * i + corner;
    }
    const scene = sceneOf(part(createMesh({ positions, triangles, bodyColors: { values: colors } }), WHITE));
    return { scene, marks, grid: [across, down], view: VIEW };
  }

  /** A speck at each of these points, where the picture is large enough to hold them. */
  specks(points: readonly GridPoint[] = this.centers): Mark {
    return { color: GRAY, dots: points.map((point) => this.place(point, 0.05)), isFine: true };
  }
}

/** Of a pixel, from its center. */
// biome-ignore format: an outline
const CORNERS: readonly GridPoint[] = [[-0.5, -0.5], [-0.5, 0.5], [0.5, 0.5], [0.5, -0.5]];
