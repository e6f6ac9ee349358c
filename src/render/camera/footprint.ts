import { RUN_LENGTH } from '../../base/steps.ts';
import { sphereOf } from '../../detail/simplify/pieces.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import { clusterVertices, type VertexClusters } from '../../geometry/vertex-clusters.ts';
import type { Matrix } from '../../math/matrix.ts';

/** A point with a larger squared distance from the center is a stray. */
export const FARTHEST = 1 + 1e-5;
/** With fewer vertices, looking at each one is as quick as looking at clusters of them. */
const MIN_CLUSTERED_VERTICES = 20_000;

/** How much clustering one view may do: about as long as a key press can wait. The next view continues it. */
const MAX_CLUSTERING_STEPS = 200;

function clustersIfReady(mesh: Mesh): VertexClusters | undefined {
  const steps = clusterVertices(mesh);
  for (let i = 0; i < MAX_CLUSTERING_STEPS; i++) {
    const step = steps.next();
    if (step.done) return step.value;
  }
  return undefined;
}

/** The rectangle that a model's picture takes up on the plane z = 0, in model radii. */
export class Footprint {
  left = Infinity;
  right = -Infinity;
  bottom = Infinity;
  top = -Infinity;
  private readonly perspective: number;

  constructor(perspective: number) {
    this.perspective = perspective;
  }

  include(x: number, y: number, z: number): void {
    if (x * x + y * y + z * z > FARTHEST) return;
    const magnification = 1 / (1 - z * this.perspective);
    if (x * magnification < this.left) this.left = x * magnification;
    if (x * magnification > this.right) this.right = x * magnification;
    if (y * magnification < this.bottom) this.bottom = y * magnification;
    if (y * magnification > this.top) this.top = y * magnification;
  }

  /** `m` takes the positions to view space. */
  includeAll(positions: Float32Array, m: Matrix): void {
    for (let start = 0; start < positions.length / 3; start += RUN_LENGTH) {
      this.includeRun(positions, m, start, Math.min(start + RUN_LENGTH, positions.length / 3));
    }
  }

  /** The same for a mesh that is measured again and again. It skips the vertices that cannot matter. */
  includeOutermost(mesh: Mesh, m: Matrix): void {
    const { positions } = mesh;
    const isSmall = positions.length < 3 * MIN_CLUSTERED_VERTICES;
    const sphere = isSmall && sphereOf(mesh);
    if (sphere && this.containsSphere(m, sphere[0], sphere[1], sphere[2], sphere[3])) return;
    const clusters = isSmall ? undefined : clustersIfReady(mesh);
    if (!clusters) {
      this.includeAll(positions, m);
      return;
    }
    const { starts, members, firstPositions: firsts, diagonal } = clusters;
    this.includeAll(firsts, m);
    for (let k = 0; k < starts.length - 1; k++) {
      if (this.containsSphere(m, firsts[k * 3], firsts[k * 3 + 1], firsts[k * 3 + 2], diagonal)) continue;
      for (let i = starts[k]; i < starts[k + 1]; i++) this.includeRun(positions, m, members[i], members[i] + 1);
    }
  }

  private includeRun(positions: Float32Array, m: Matrix, start: number, end: number): void {
    for (let at = start * 3; at < end * 3; at += 3) {
      const x = positions[at];
      const y = positions[at + 1];
      const z = positions[at + 2];
      this.include(
        m[0] * x + m[1] * y + m[2] * z + m[3],
        m[4] * x + m[5] * y + m[6] * z + m[7],
        m[8] * x + m[9] * y + m[10] * z + m[11],
      );
    }
  }

  /** Whether the box in view space around a sphere of the mesh is within the footprint, at its front and its back. */
  private containsSphere(m: Matrix, px: number, py: number, pz: number, radius: number): boolean {
    const x = m[0] * px + m[1] * py + m[2] * pz + m[3];
    const y = m[4] * px + m[5] * py + m[6] * pz + m[7];
    const z = m[8] * px + m[9] * py + m[10] * pz + m[11];
    const reachX = radius * Math.sqrt(m[0] * m[0] + m[1] * m[1] + m[2] * m[2]);
    const reachY = radius * Math.sqrt(m[4] * m[4] + m[5] * m[5] + m[6] * m[6]);
    const reachZ = radius * Math.sqrt(m[8] * m[8] + m[9] * m[9] + m[10] * m[10]);
    for (let sign = -1; sign <= 1; sign += 2) {
      const w = 1 - (z + sign * reachZ) * this.perspective;
      const isAcross = x - reachX >= this.left * w && x + reachX <= this.right * w;
      if (!(w > 0 && isAcross && y - reachY >= this.bottom * w && y + reachY <= this.top * w)) return false;
    }
    return true;
  }
}
