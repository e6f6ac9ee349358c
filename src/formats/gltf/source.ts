import type { ReadContext } from '../reader.ts';
import type { Tally } from '../tally.ts';
import type { TextureCollector } from '../textures.ts';
import type { Accessors, Spend } from './accessors.ts';
import type { Container } from './container.ts';

/** What every step of reading one glTF file shares. */
export interface Source extends Container {
  readonly accessors: Accessors;
  readonly spend: Spend;
  readonly tally: Tally;
  readonly textures: TextureCollector;
  readonly context: ReadContext;
}
