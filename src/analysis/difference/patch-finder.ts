// Finds the changed patches near a place. The model's own index leads to an entry, which mostly has one or two. Only the
// patches of entries that have many need an index of their own.
import { inRuns, type Steps } from '../../base/steps.ts';
import { Growable } from '../../geometry/growable.ts';
import { centerOf } from '../../math/bounds.ts';
import { createNode, createScene } from '../../scene/scene.ts';
import { listNear, nearestOnEntry } from '../spatial/nearest.ts';
import { type SpatialIndex, spatialIndexOf } from '../spatial/spatial-index.ts';
import { BEHIND, type ChangeList, IN_FRONT, OPPOSED, WHOLE } from './changes.ts';
import { PatchList } from './patch-list.ts';
import { asTriangles } from './shape.ts';

/** More patches on one entry than this are a crowd. */
const FEW = 24;

const foot = new Float64Array(3);

export class PatchFinder {
  /** The answer to the last search. */
  readonly found = new Growable(Uint32Array);
  private readonly changes: ChangeList;
  private readonly index: SpatialIndex;
  /** For each entry, its first patch and how many it has. */
  private readonly firsts: Uint32Array;
  private readonly counts: Uint32Array;
  private readonly nearEntries = new Growable(Uint32Array);
  private readonly patchOfCrowded = new Growable(Uint32Array);
  private crowd: SpatialIndex | undefined = undefined;

  constructor(changes: ChangeList, index: SpatialIndex) {
    this.changes = changes;
    this.index = index;
    this.firsts = new Uint32Array(index.count);
    this.counts = new Uint32Array(index.count);
  }

  *prepare(): Steps {
    const { changes, firsts, counts } = this;
    const { patches } = changes;
    yield* inRuns(patches.count, (start, end) => {
      for (let patch = start; patch < end; patch++)
        if (counts[changes.entryOf(patch)]++ === 0) firsts[changes.entryOf(patch)] = patch;
    });
    const crowd = new PatchList();
    const patchOfCorner = new Growable(Uint32Array);
    yield* inRuns(patches.count, (start, end) => {
      for (let patch = start; patch < end; patch++) {
        if (counts[changes.entryOf(patch)] <= FEW) continue;
        crowd.add(patches.at(patch));
        patchOfCorner.padTo(crowd.startOf(crowd.count), patch);
      }
    });
    if (crowd.count === 0) return;
    const mesh = asTriangles(yield* crowd.toMesh(centerOf(this.index.bounds)));
    for (let at = 0; at < mesh.triangles.length; at += 3)
      this.patchOfCrowded.push(patchOfCorner.values[mesh.triangles[at]]);
    this.crowd = yield* spatialIndexOf(createScene(createNode({ mesh })));
  }

  /** The patch of `entry` that is across from a tile of the other model's entry `faced`, or -1 if no tile is. */
  tileAcross(entry: number, faced: number, tile: number): number {
    const { changes } = this;
    const lean = tile & (IN_FRONT | BEHIND);
    const wanted = tile & OPPOSED ? lean | OPPOSED : IN_FRONT + BEHIND - lean;
    for (let patch = this.firsts[entry], end = patch + this.counts[entry]; patch < end; patch++) {
      const bits = changes.tileOf(patch);
      if (bits === 0) break;
      if (bits & WHOLE || (bits === wanted && changes.facedBy(patch) === faced)) return patch;
    }
    return -1;
  }

  /** Finds the patches that are less than `radius` away, and some that only lie close. */
  findNear(place: Float64Array, radius: number): void {
    const { index, counts, nearEntries } = this;
    this.findInCrowd(place, radius);
    listNear(index, place, radius, nearEntries);
    for (let i = 0; i < nearEntries.length; i++) {
      const entry = nearEntries.values[i];
      if (counts[entry] === 0 || counts[entry] > FEW) continue;
      if (counts[entry] === 1 || nearestOnEntry(index, entry, place, foot) < radius * radius) this.addAllOf(entry);
    }
  }

  /** The same, but it may leave out those of other entries. */
  findOn(entry: number, place: Float64Array, radius: number): void {
    this.found.length = 0;
    if (this.counts[entry] > FEW) this.findInCrowd(place, radius);
    else this.addAllOf(entry);
  }

  private findInCrowd(place: Float64Array, radius: number): void {
    const { found, crowd } = this;
    found.length = 0;
    if (crowd) listNear(crowd, place, radius, found);
    for (let i = 0; i < found.length; i++) found.values[i] = this.patchOfCrowded.values[found.values[i]];
  }

  private addAllOf(entry: number): void {
    const found = this.found.reserve(FEW);
    for (let i = 0; i < this.counts[entry]; i++) found[this.found.length++] = this.firsts[entry] + i;
  }
}
