import { getOrCreate } from '../../base/cached.ts';
import { sharedArray } from '../../base/shared-memory.ts';
import type { Run } from '../../geometry/draft.ts';
import { Growable } from '../../geometry/growable.ts';

type Setting = Pick<Run, 'name' | 'material' | 'smoothingGroup'>;

/** The records of an OBJ file in flat lists. */
export class Records {
  readonly positions: Growable<Float64Array>;
  readonly corners: Growable<Uint32Array>;
  /** Stops at the last face that is no triangle. */
  readonly faceSizes: Growable<Uint32Array>;
  /** NaN for a vertex that has none. */
  readonly colors = new Growable(Float32Array);
  /** Of the vertices that have one. */
  readonly alphas = new Growable(Float32Array);
  /** Blocks of ZBrush's colors as 0xRRGGBB, by the count of vertices before them. */
  readonly polypaint = new Map<number, Growable<Uint32Array>>();
  readonly normals = new Growable(Float32Array);
  readonly uvs = new Growable(Float32Array);
  /** These run alongside `corners`, as far as the last corner that has one. They may be out of range. */
  readonly normalIndices = new Growable(Uint32Array);
  readonly uvIndices = new Growable(Uint32Array);
  readonly lines = new Growable(Uint32Array);
  readonly points = new Growable(Uint32Array);

  readonly runs: Run[] = [{ name: '', material: 0, firstFace: 0, firstLine: 0, firstPoint: 0 }];
  /** The index of each material, by the bytes of its name. */
  readonly materials = new Map([['', 0]]);
  readonly libraries = new Set<string>();
  faceCount = 0;
  freeFormCount = 0;
  /** A face may come before its vertices, so only the highest number of a vertex is checked, at the end. */
  highestVertex = 0;
  /** Where the file first has that number. */
  highestVertexAt = 0;

  /** The capacities fit a typical text of this length, which then needs no copying. */
  constructor(byteCount: number) {
    this.positions = new Growable(Float64Array, byteCount / 16);
    this.corners = new Growable(Uint32Array, sharedArray(Uint32Array, byteCount >>> 3));
    this.faceSizes = new Growable(Uint32Array, byteCount / 24);
  }

  materialNamed(name: string): number {
    return getOrCreate(this.materials, name, () => this.materials.size);
  }

  noteVertex(vertex: number, at: number): void {
    if (vertex <= this.highestVertex) return;
    this.highestVertex = vertex;
    this.highestVertexAt = at;
  }

  /** Starts a run like the last, but for `change`. An empty run is dropped. */
  startRun(change: Partial<Setting>): void {
    const [firstFace, firstLine, firstPoint] = [this.faceCount, this.lines.length / 2, this.points.length];
    const last = this.runs[this.runs.length - 1];
    if (last.firstFace === firstFace && last.firstLine === firstLine && last.firstPoint === firstPoint) this.runs.pop();
    const { name = last.name, material = last.material, smoothingGroup = last.smoothingGroup } = change;
    this.runs.push({ name, material, smoothingGroup, firstFace, firstLine, firstPoint });
  }
}
