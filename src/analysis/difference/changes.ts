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
  /** Whether it is part of a tile. Such patches meet their neighbors on the entry corner to corner. */
  readonly isTile: boolean;
  /** 1 outside the other model, -1 inside it. */
  readonly side: number;
  /** The largest distance over the patch is about the first of these, and no more than the second. */
  readonly peak: number;
  readonly most: number;
}

/** The patches of one model that lie beyond the tolerance. */
export class ChangeList {
  readonly other: ComparedShape;
  readonly patches = new PatchList();
  /** For each corner: positive where material was added or there is no inside, and negative where it was removed. */
  readonly distances = new Growable(Float32Array);
  /** The corners at which other patches of a region are to be searched for, in order. */
  readonly contacts = new Growable(Uint32Array);
  /** For each patch, the sign of its distances, and then as in `Change`. */
  readonly signs = new Growable(Float32Array);
  readonly entries = new Growable(Uint32Array);
  readonly faced = new Growable(Uint32Array);
  readonly areTiles = new Growable(Uint32Array);
  readonly peaks = new Growable(Float64Array);
  readonly most = new Growable(Float64Array);
  private readonly outsideSign: number;
  private readonly tolerance: number;

  /** `outsideSign` is the sign of what lies outside the other model. */
  constructor(other: ComparedShape, outsideSign: number, tolerance: number) {
    this.other = other;
    this.outsideSign = outsideSign;
    this.tolerance = tolerance;
  }

  add({ patch, entry, faced, isTile, side, peak, most }: Change): void {
    const sign = side * this.outsideSign;
    const distances = this.distances.reserve(patch.length);
    for (let i = 0; i < patch.length; i++) {
      const corner = patch[i];
      if (!corner.isContact) this.contacts.push(this.distances.length);
      corner.isContact = true;
      // A corner that was cut along the tolerance has not been measured.
      distances[this.distances.length++] = sign * (corner.distance > this.tolerance ? corner.distance : this.tolerance);
    }
    this.signs.push(sign);
    this.entries.push(entry);
    this.faced.push(faced);
    this.areTiles.push(+isTile);
    this.peaks.push(peak);
    this.most.push(most);
    this.patches.add(patch);
  }

  /** The middle of a patch, and the nearest point of the other model. */
  spanAt(patch: number): [own: Vec3, across: Vec3] {
    const center = centroidOf(this.patches.at(patch));
    this.other.measure(center);
    return [[center.x, center.y, center.z], this.other.footOf(center)];
  }
}
