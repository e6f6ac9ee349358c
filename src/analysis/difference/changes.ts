import { Growable } from '../../geometry/growable.ts';
import type { Vec3 } from '../../math/vector.ts';
import { centroidOf, type Patch } from './patch.ts';
import { PatchList } from './patch-list.ts';
import type { ComparedShape } from './shape.ts';

/** A patch that has changed. Its corners have their distances. */
export interface Change {
  readonly patch: Patch;
  /** The entry that it is part of, and one of the other model's that it faces. */
  readonly entry: number;
  readonly faced: number;
  /** 0 for a patch that a search has cut out. Else it is part of a tile, and has these bits. */
  readonly tile: number;
  /** 1 outside the other model, -1 inside it. */
  readonly side: number;
  /** The largest distance over the patch is about the first of these, and no more than the second. */
  readonly peak: number;
  readonly most: number;
}

/** The sheet is in front of the patch, or behind it. The two face opposite ways. The patch is its whole entry. */
export const [IN_FRONT, BEHIND, OPPOSED, WHOLE] = [1, 2, 4, 8];

const [ENTRY, FACED, TILE, SIGN, LABELS] = [0, 1, 2, 3, 4];

/** The patches of one model that lie beyond the tolerance. Those of an entry follow each other, with its tiles first. */
export class ChangeList {
  readonly other: ComparedShape;
  readonly patches = new PatchList();
  /** For each corner: positive where material was added or there is no inside, and negative where it was removed. */
  readonly distances = new Growable(Float32Array);
  /** Pairs of a patch and a corner of it, at which other patches of its region are to be searched for. */
  readonly contacts = new Growable(Uint32Array);
  private readonly labels = new Growable(Uint32Array);
  private readonly extremes = new Growable(Float64Array);
  private readonly outsideSign: number;
  private readonly tolerance: number;

  /** `outsideSign` is the sign of what lies outside the other model. */
  constructor(other: ComparedShape, outsideSign: number, tolerance: number) {
    this.other = other;
    this.outsideSign = outsideSign;
    this.tolerance = tolerance;
  }

  add({ patch, entry, faced, tile, side, peak, most }: Change): void {
    const sign = side * this.outsideSign;
    const distances = this.distances.reserve(patch.length);
    for (let i = 0; i < patch.length; i++) {
      const corner = patch[i];
      if (!corner.isContact) {
        this.contacts.push(this.patches.count);
        this.contacts.push(this.distances.length);
      }
      corner.isContact = true;
      // A corner that was cut along the tolerance has not been measured.
      distances[this.distances.length++] = sign * (corner.distance > this.tolerance ? corner.distance : this.tolerance);
    }
    const labels = this.labels.reserve(LABELS);
    labels[this.labels.length++] = entry;
    labels[this.labels.length++] = faced;
    labels[this.labels.length++] = tile;
    labels[this.labels.length++] = sign + 1;
    const extremes = this.extremes.reserve(2);
    extremes[this.extremes.length++] = peak;
    extremes[this.extremes.length++] = most;
    this.patches.add(patch);
  }

  entryOf(patch: number): number {
    return this.labels.values[patch * LABELS + ENTRY];
  }

  facedBy(patch: number): number {
    return this.labels.values[patch * LABELS + FACED];
  }

  tileOf(patch: number): number {
    return this.labels.values[patch * LABELS + TILE];
  }

  /** That of its distances. */
  signOf(patch: number): number {
    return this.labels.values[patch * LABELS + SIGN] - 1;
  }

  peakOf(patch: number): number {
    return this.extremes.values[2 * patch];
  }

  mostOf(patch: number): number {
    return this.extremes.values[2 * patch + 1];
  }

  /** The middle of a patch, and the nearest point of the other model. */
  spanAt(patch: number): [own: Vec3, across: Vec3] {
    const center = centroidOf(this.patches.at(patch));
    this.other.measure(center);
    return [[center.x, center.y, center.z], this.other.footOf(center)];
  }
}
