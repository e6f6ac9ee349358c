import type { ReadContext } from '../reader.ts';
import type { Tally } from '../tally.ts';
import type { TextureCollector } from '../textures.ts';
import type { Accessors, AllocationCheck } from './accessors.ts';
import type { Container } from './container.ts';

/**
 * A converter fills in what its source left unsaid. So in its output, a material that is not double-sided, a lack of
 * normals, occlusion maps and the material extensions say nothing about the model.
 */
export interface GltfContext extends ReadContext {
  readonly isConverted?: boolean;
}

/** What every step of reading one glTF file shares. */
export interface GltfSource extends Container {
  readonly accessors: Accessors;
  readonly spend: AllocationCheck;
  readonly tally: Tally;
  readonly textures: TextureCollector;
  readonly context: GltfContext;
}
