import type { ReadContext } from '../reader.ts';
import type { Tally } from '../tally.ts';
import type { TextureCollector } from '../textures.ts';
import type { Accessors, AllocationCheck } from './accessors.ts';
import type { Container } from './container.ts';

/** What every step of reading one glTF file shares. */
export interface GltfSource extends Container {
  readonly accessors: Accessors;
  readonly spend: AllocationCheck;
  readonly tally: Tally;
  readonly textures: TextureCollector;
  readonly context: ReadContext;
  /** A converter fills in what its source left unsaid, so its sidedness, flat facets and extensions mean nothing. */
  readonly isConverted: boolean;
}
