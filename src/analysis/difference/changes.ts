import { Growable } from '../../geometry/growable.ts';
import type { Vec3 } from '../../math/vector.ts';
import type { Change } from './deviation.ts';
import { centroidOf } from './patch.ts';
import { PatchList } from './patch-list.ts';
import type { ComparedShape } from './shape.ts';

/** The patches of one model that lie beyond the tolerance. */
export class ChangeList {
  readonly other: ComparedShape;
  readonly patches = new PatchList();
  /** For each corner: positive where material was added or there is no inside, and negative where it was removed. */
  readonly distances = new Growable(Float32Array);
  /** For each corner, its patch. */
  readonly owners = new Growable(Uint32Array);
  /** For each patch, the sign of its distances. */
  readonly signs = new Growable(Float32Array);
  /** For each patch, the largest distance is between these. */
  readonly least = new Growable(Float64Array);
  readonly most = new Growable(Float64Array);
  /** The places where a patch may meet others of its region: x, y, z, and the patch's number. */
  readonly contacts = new Growable(Float64Array);
  private readonly outsideSign: number;

  /** `outsideSign` is the sign of what lies outside the other model. */
  constructor(other: ComparedShape, outsideSign: number) {
    this.other = other;
    this.outsideSign = outsideSign;
  }

  add({ patch, distances, side, center, least, most }: Change): void {
    const sign = side * this.outsideSign;
    for (let i = 0; i < patch.length; i++) {
      const corner = patch[i];
      this.distances.push(sign * distances[i]);
      this.owners.push(this.patches.count);
      if (!corner.isContact) this.addContact([corner.x, corner.y, corner.z]);
      corner.isContact = true;
    }
    // Added or removed material lies between the two surfaces, so the patch across from this one bounds it too.
    if (!center.isContact) this.addContact(this.other.footOf(center));
    center.isContact = true;
    this.signs.push(sign);
    this.least.push(least);
    this.most.push(most);
    this.patches.add(patch);
  }

  /** The middle of a patch, and the nearest point of the other model. */
  spanAt(patch: number): [own: Vec3, across: Vec3] {
    const center = centroidOf(this.patches.at(patch));
    this.other.measure(center);
    return [[center.x, center.y, center.z], this.other.footOf(center)];
  }

  private addContact(place: Vec3): void {
    for (const value of place) this.contacts.push(value);
    this.contacts.push(this.patches.count);
  }
}
