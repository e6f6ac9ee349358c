// A part that is too small to see gets a dot and its name, while the parts are listed.
import { type Placement, partMeasuresOf, placementOf } from '../../analysis/part-sizes.ts';
import { cached } from '../../base/cached.ts';
import type { Steps } from '../../base/steps.ts';
import { fromSrgb } from '../../image/color.ts';
import { type Bounds, centerOf, diagonalOf, sizeOf } from '../../math/bounds.ts';
import { length, type Vec3 } from '../../math/vector.ts';
import { type Look, partsOf } from '../../scene/parts.ts';
import type { Scene } from '../../scene/scene.ts';
import { sceneBounds } from '../../scene/world-points.ts';
import type { Shot } from '../../settings/inspection.ts';
import type { Subject } from '../picture.ts';
import { highlightMesh, type Markup } from './markup.ts';
import type { Staged } from './stage.ts';

const SPECK_COLOR = fromSrgb(1, 0.55, 0);
/** As a share of the diagonal: about a pixel at 80x24. */
const SPECK = 0.02;
/** Only the smallest are marked, as dots on a model that is made of specks would hide it. */
const MOST_SPECKS = 8;

const isSpeck = (size: Vec3, framed: Scene): boolean => length(size) < SPECK * diagonalOf(sceneBounds(framed));

function marksAt(specks: readonly (Pick<Placement, 'center'> & { name: string })[]): Markup {
  const centers = specks.flatMap(({ center }) => center);
  return {
    highlights: specks.length > 0 ? [{ mesh: highlightMesh(centers, 'points'), color: SPECK_COLOR }] : [],
    callouts: specks.map(({ center, name }) => ({ position: center, line: [[name]] })),
  };
}

const marksOfAll = cached((scene: Scene) =>
  cached((framed: Scene) =>
    cached((looks: readonly Look[]) => {
      const { boxes } = partMeasuresOf(scene);
      const specks = partsOf(scene)
        .map(({ name }, place) => ({ name: name || `part ${place + 1}`, ...placementOf(boxes, place) }))
        .filter(({ size }, place) => !looks[place].isHidden && isSpeck(size, framed));
      return marksAt(specks.sort((a, b) => length(a.size) - length(b.size)).slice(0, MOST_SPECKS));
    }),
  ),
);

const marksOfSelected = cached((box: Bounds) => marksAt([{ center: centerOf(box), name: 'this part' }]));

// biome-ignore lint/correctness/useYield: all makers of markup have one form
export function* speckMarkup(
  { subject, framed, looks, selectedBox }: Staged & { readonly subject: Subject; readonly selectedBox?: Bounds },
  shot: Shot,
): Steps<Markup | undefined> {
  if (selectedBox && isSpeck(sizeOf(selectedBox), framed)) return marksOfSelected(selectedBox);
  // The boxes are those of the default pose.
  const isStill = subject.scene.clips.length === 0;
  return shot.parts && looks && isStill ? marksOfAll(subject.scene)(framed)(looks) : undefined;
}
