import { getOrCreate } from '../../base/cached.ts';
import { sharedArray } from '../../base/shared-memory.ts';
import type { Run } from '../../geometry/draft.ts';
import { Growable } from '../../geometry/growable.ts';
import { NO_VALUE } from '../../geometry/mesh.ts';

type Start = Pick<Run, 'firstFace' | 'firstLine' | 'firstPoint'>;
/** What no line has set so far is undefined. */
type Setting = Partial<Pick<Run, 'name' | 'material' | 'smoothingGroup'>>;

/** `Records` as plain data, which can pass between threads. */
export interface PlainRecords
  extends Pick<
    Records,
    'runs' | 'materials' | 'libraries' | 'faceCount' | 'freeFormCount' | 'highestVertex' | 'highestVertexAt'
  > {
  readonly lists: readonly (Float64Array | Float32Array | Uint32Array)[];
}

/** The records of an OBJ file, or of a piece of one, in flat lists. */
export class Records {
  readonly positions: Growable<Float64Array>;
  readonly corners: Growable<Uint32Array>;
  /** Stops at the last face that is no triangle. */
  readonly faceSizes: Growable<Uint32Array>;
  /** NaN for a vertex that has none. */
  readonly colors = new Growable(Float32Array);
  /** Of the vertices that have one. */
  readonly alphas = new Growable(Float32Array);
  /** Blocks of ZBrush's colors as 0xRRGGBB, by the count of vertices before them. Not part of `plain`. */
  readonly polypaint = new Map<number, Growable<Uint32Array>>();
  readonly normals = new Growable(Float32Array);
  readonly uvs = new Growable(Float32Array);
  /** These run alongside `corners`, as far as the last corner that has one. They may be out of range. */
  readonly normalIndices = new Growable(Uint32Array);
  readonly uvIndices = new Growable(Uint32Array);
  readonly lines = new Growable(Uint32Array);
  readonly points = new Growable(Uint32Array);

  readonly runs: (Start & Setting)[] = [{ firstFace: 0, firstLine: 0, firstPoint: 0 }];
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

  /** `after` is how many more faces, lines and points come first than there are now. */
  startRun(change: Setting, after?: Start): void {
    const firstFace = this.faceCount + (after?.firstFace ?? 0);
    const firstLine = this.lines.length / 2 + (after?.firstLine ?? 0);
    const firstPoint = this.points.length + (after?.firstPoint ?? 0);
    const last = this.runs[this.runs.length - 1];
    if (last.firstFace === firstFace && last.firstLine === firstLine && last.firstPoint === firstPoint) this.runs.pop();
    const { name = last.name, material = last.material, smoothingGroup = last.smoothingGroup } = change;
    this.runs.push({ name, material, smoothingGroup, firstFace, firstLine, firstPoint });
  }

  plain(): PlainRecords {
    const { runs, materials, libraries, faceCount, freeFormCount, highestVertex, highestVertexAt } = this;
    const lists = this.lists().map(({ list }) => list.view());
    return { lists, runs, materials, libraries, faceCount, freeFormCount, highestVertex, highestVertexAt };
  }

  /** Adds the records of the piece that comes next in the file. */
  append(piece: PlainRecords): void {
    const materials = [...piece.materials.keys()].map((name) => this.materialNamed(name));
    for (const run of piece.runs) {
      const { name, material, smoothingGroup } = run;
      if ((name ?? material ?? smoothingGroup) === undefined) continue;
      this.startRun({ name, material: material === undefined ? undefined : materials[material], smoothingGroup }, run);
    }
    for (const [i, { list, start = 0, filler = 0 }] of this.lists().entries()) {
      const values = piece.lists[i];
      if (values.length === 0) continue;
      list.padTo(start, filler);
      list.reserve(values.length).set(values, list.length);
      list.length += values.length;
    }
    for (const library of piece.libraries) this.libraries.add(library);
    this.faceCount += piece.faceCount;
    this.freeFormCount += piece.freeFormCount;
    this.noteVertex(piece.highestVertex, piece.highestVertexAt);
  }

  /** A list that may stop short goes on at `start`, with `filler` in the gap. */
  private lists(): { list: Growable<Float64Array | Float32Array | Uint32Array>; start?: number; filler?: number }[] {
    const { positions, corners, normals, uvs, lines, points, alphas } = this;
    return [
      ...[positions, corners, normals, uvs, lines, points, alphas].map((list) => ({ list })),
      { list: this.faceSizes, start: this.faceCount, filler: 3 },
      { list: this.colors, start: positions.length, filler: NaN },
      { list: this.normalIndices, start: corners.length, filler: NO_VALUE },
      { list: this.uvIndices, start: corners.length, filler: NO_VALUE },
    ];
  }
}
