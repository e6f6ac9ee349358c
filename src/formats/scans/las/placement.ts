import type { Vec3 } from '../../../math/vector.ts';
import { unitOfMeters } from '../../../scene/units.ts';
import { DEGREES_NOTE, mayBeDegrees } from '../../table/unnamed.ts';
import type { LasHeader } from './header.ts';
import { lasUnitsOf } from './units.ts';

/** A point is at its whole numbers times `scale`, plus `offset`. */
export interface LasPlacement {
  readonly scale: readonly number[];
  readonly offset: readonly number[];
  readonly units?: string;
}

/** Over a wider area, a degree has no one length. */
const WIDEST_DEGREES = 2;
/** Of the WGS 84 ellipsoid. */
const [EQUATOR_RADIUS, ECCENTRICITY_SQUARED] = [6_378_137, 0.006_694_379_99];

/** Brings all three axes to one unit of length, so that the shape is true. `center` is in the file's coordinates. */
export function lasPlacementOf(header: LasHeader, center: Vec3, notes: string[]): LasPlacement {
  const { isDegrees, horizontal, vertical } = lasUnitsOf(header);
  const placed = (factors: Vec3, zero: Vec3, meters = NaN): LasPlacement => ({
    scale: header.scale.map((scale, axis) => scale * factors[axis]),
    offset: header.offset.map((offset, axis) => (offset - zero[axis]) * factors[axis]),
    units: unitOfMeters(meters),
  });
  const [longitude, latitude] = center;
  const isLocal = [0, 1].every((axis) => !(header.max[axis] - header.min[axis] > WIDEST_DEGREES));
  if (isDegrees && isLocal && Math.abs(longitude) <= 360 && Math.abs(latitude) <= 90) {
    const [east, north] = metersInDegree(latitude).map((meters) => meters / (vertical ?? 1));
    const unit = unitOfMeters(vertical ?? 1);
    const place = `longitude ${longitude.toFixed(6)}, latitude ${latitude.toFixed(6)}`;
    notes.push(`converted x and y from degrees to ${unit}, from ${place}${vertical ? '' : ': z has no stated unit'}`);
    return placed([east, north, 1], [longitude, latitude, 0], vertical);
  }
  if (!horizontal && (isDegrees || mayBeDegrees(Float64Array.of(...header.min, ...header.max))))
    notes.push(DEGREES_NOTE);
  const [from, to] = [vertical, horizontal].map((meters) => unitOfMeters(meters ?? NaN));
  if (!horizontal || !vertical || from === to) return placed([1, 1, 1], [0, 0, 0], horizontal);
  notes.push(`converted z from ${from} to ${to}`);
  return placed([1, 1, vertical / horizontal], [0, 0, 0], horizontal);
}

/** Eastward and northward, from the ellipsoid's two radii of curvature. */
function metersInDegree(latitude: number): number[] {
  const radians = (latitude * Math.PI) / 180;
  const squeeze = 1 - ECCENTRICITY_SQUARED * Math.sin(radians) ** 2;
  const degree = ((EQUATOR_RADIUS / Math.sqrt(squeeze)) * Math.PI) / 180;
  return [degree * Math.cos(radians), (degree * (1 - ECCENTRICITY_SQUARED)) / squeeze];
}
