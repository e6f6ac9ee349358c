import { getOrCreate } from '../../base/cached.ts';
import { grouped } from '../../base/words.ts';

/** What an object may ask for and not get. `{}` stands for the objects. */
const OMISSIONS = {
  shape: 'left out {}, with no mesh but a kind of shape that cannot be drawn',
  union: 'drew the pieces of the Boolean union in {} without merging them',
  cut: 'drew {} uncut, without the Boolean difference or intersection',
  displacement: 'ignored the displacement of {}: drew the surface under it',
  slices: 'ignored the slices of {}',
  volumetric: 'ignored the volumetric data of {}',
  standIn: 'the file marks the mesh of {} as a rough or disguised stand-in',
  balls: 'left out the lattice balls of {}',
  clipping: 'did not clip the lattice of {}',
  finish: 'ignored the display properties (metal, gloss or translucency) of {}',
  alpha: 'drew the translucent material of {} opaque',
  layers: 'simplified the layers of color and texture on {}',
  unknownColor: 'left out a color or material of {} that is missing or of an unknown kind',
  draftColor: 'ignored the colors and textures of {}, which are in a draft form of 3MF',
  splitPaint: 'simplified the paint on {} to one color a triangle',
  paint: 'left out the paint on {}: the file has no filament colors',
};

export type Omission = keyof typeof OMISSIONS;

const MOST_NAMED = 3;

/** One note for each kind, which names the first few objects. Only those that the build places are told of. */
export class Omissions {
  private readonly objects = new Map<Omission, Set<{ id: number; name: string }>>();

  add(object: { id: number; name: string }, omissions: Iterable<Omission>): void {
    for (const omission of omissions) getOrCreate(this.objects, omission, () => new Set()).add(object);
  }

  notes(): string[] {
    return [...this.objects].map(([omission, objects]) => {
      const named = [...objects].slice(0, MOST_NAMED).map(({ id, name }) => (name ? `${id} (${name})` : id));
      const more = objects.size > MOST_NAMED ? ` and ${grouped(objects.size - MOST_NAMED)} more` : '';
      return OMISSIONS[omission].replace('{}', () => `object${objects.size > 1 ? 's' : ''} ${named.join(', ')}${more}`);
    });
  }
}
