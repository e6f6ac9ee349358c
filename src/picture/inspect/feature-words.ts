// Features, and what lies between two of them, in words. Four digits keep a figure within 0.05%.
import { separationOf } from '../../analysis/features/between.ts';
import { acrossFlats, type Feature } from '../../analysis/features/feature.ts';
import type { SpatialIndex } from '../../analysis/spatial/spatial-index.ts';
import { diagonalOf } from '../../math/bounds.ts';
import type { Vec3 } from '../../math/vector.ts';
import { AXES } from '../../settings/inspection-kinds.ts';
import { unitSuffix } from '../fact-rows.ts';
import { lengthText } from './rulers.ts';

/** Few fonts have the true sign, ⌀, and nearly all have this letter. */
export const DIAMETER_SIGN = 'Ø';

/** `label` goes on the model, and only it may hold more than ASCII. */
export interface Description {
  readonly text: string;
  readonly label: string;
}

/** Says the figures of one model. */
export class FeatureWords {
  private readonly index: Pick<SpatialIndex, 'rounding' | 'bounds'>;
  private readonly units: string | undefined;

  constructor(index: Pick<SpatialIndex, 'rounding' | 'bounds'>, units: string | undefined) {
    this.index = index;
    this.units = units;
  }

  /** What only the rounding of the corners has left is zero. */
  length(value: number): string {
    return lengthText(value < 4 * this.index.rounding ? 0 : value) + unitSuffix({ units: this.units });
  }

  diameter(value: number): string {
    return DIAMETER_SIGN + this.length(value);
  }

  place(position: Vec3): string {
    const coordinates = position.map((value) => lengthText(value, diagonalOf(this.index.bounds) / 100));
    return coordinates.join(', ') + unitSuffix({ units: this.units });
  }

  feature(feature: Feature): Description {
    switch (feature.kind) {
      case 'point':
      case 'corner':
        return { text: `${feature.kind} at ${this.place(feature.position)}`, label: feature.kind };
      case 'edge':
        return { text: `edge, length ${this.length(feature.length)}`, label: this.length(feature.length) };
      case 'face': {
        const area = `area ${lengthText(feature.area)}${unitSuffix({ units: this.units }, '^2')}`;
        return { text: `face, ${area}`, label: area };
      }
      default: {
        if (feature.isHexagon) {
          const [corners, flats] = [feature.diameter, acrossFlats(feature.diameter)].map((width) => this.length(width));
          const text = `hexagonal hole, corners ${corners}, flats ${flats}, depth ${this.length(feature.depth)}`;
          return { text, label: `hex ${corners}` };
        }
        const [noun, along] = feature.kind === 'bore' ? ['hole', 'depth'] : ['shaft', 'length'];
        const text = `${noun}, diameter ${this.length(feature.diameter)}, ${along} ${this.length(feature.depth)}`;
        return { text, label: this.diameter(feature.diameter) };
      }
    }
  }

  between(first: Feature, second: Feature): Description {
    const { kind, distance, delta, angle } = separationOf(first, second);
    const degrees = `${lengthText(angle ?? 0, Math.max(angle ?? 0, 1))} deg`;
    if (kind === 'angle') return { text: `angle ${degrees}`, label: degrees };
    // A distance to a hole is not to its wall, so it says what it is to.
    const pair = [first, second];
    const isToAxis = kind === 'gap' || pair.some((each) => each.kind === 'point' || each.kind === 'corner');
    const noun = pair.some((each) => 'axis' in each) ? `${isToAxis ? 'axis' : 'center'} distance` : kind;
    const largest = Math.max(distance, 1e5 * this.index.rounding);
    const parts = delta.map((value, k) => `${AXES[k]} ${lengthText(Math.abs(value), largest)}`).join(', ');
    const label = this.length(distance);
    return { text: `${noun} ${label} (${parts})${angle === undefined ? '' : `, at ${degrees}`}`, label };
  }
}
