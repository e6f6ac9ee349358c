import { BLACK, fromSrgb, luminance, WHITE } from '../../image/color.ts';
import { clamp, mix } from '../../math/scalar.ts';
import { length, scale } from '../../math/vector.ts';
import type { Label } from '../../present/label.ts';
import { glyphsFor } from '../../present/text-layout.ts';
import type { Size } from '../../settings/options.ts';
import { pickedLight } from '../controls/lighting.ts';
import type { ViewerState } from '../state.ts';

/** A white light's marker, which must show on a white terminal too. */
const SUN = fromSrgb(1, 0.8, 0.2);
const SHADE = fromSrgb(0.25, 0.25, 0.28);

/**
 * Where the picked light is, on a sphere around the model that fills the picture. In front the marker glows in the
 * light's color; behind the model it is dark, and says so.
 */
export function markerLabels(state: ViewerState, [columns, rows]: Size): Label[] {
  const { capabilities } = state.screen;
  const { index, light } = pickedLight(state);
  const distance = length(light.vector);
  const [x, y, z] = scale(light.vector, 1 / (light.kind === 'point' ? Math.max(1, distance) : distance || 1));
  const columnsPerRow = capabilities.cellSize.height / capabilities.cellSize.width;
  const radiusRows = rows / 2;
  const radiusColumns = Math.min(columns / 2, radiusRows * columnsPerRow * 1.3);

  const tint = scale(light.color, 1 / (Math.max(...light.color) || 1));
  const glow = Math.min(...tint) > 0.6 ? SUN : tint;
  const isBehind = z < 0;
  const text = ` ${glyphsFor(capabilities).sun} ${index > 0 ? `${index + 1} ` : ''}${isBehind ? 'behind ' : ''}`;
  const pale = [0, 1, 2].map((channel) => mix(glow[channel], 1, 0.3));
  return [
    {
      column: clamp(Math.floor(columns / 2 + x * radiusColumns) - 1, 0, Math.max(0, columns - text.length)),
      row: clamp(Math.floor(rows / 2 - y * radiusRows), 0, rows - 1),
      text,
      color: isBehind ? [pale[0], pale[1], pale[2]] : luminance(...glow) > 0.18 ? BLACK : WHITE,
      background: isBehind ? SHADE : glow,
    },
  ];
}
