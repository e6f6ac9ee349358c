import { type Area, DIM, glyphsFor, type Line, lineWidth } from '../../present/text-layout.ts';
import type { Camera } from '../../render/camera/camera.ts';
import { DIAMETER_SIGN } from './feature-words.ts';
import { pixelOf, type Sighting } from './in-sight.ts';
import type { Callout } from './markup.ts';
import type { Page } from './page.ts';

/** A callout whose place depends on the pane's camera. While it is hidden it is dim, and gets its room last. */
export interface SightedCallout extends Callout {
  readonly sight?: (camera: Camera) => Sighting | undefined;
}

function lineOn(page: Page, line: Line, isHidden: boolean): Line {
  const sign = page.glyphs === glyphsFor({ unicode: true }) ? DIAMETER_SIGN : 'dia ';
  return line.map(([text, style]) => [text.replace(DIAMETER_SIGN, sign), isHidden ? DIM : style]);
}

/** Writes each callout just above or below its place, unless that is out of the pane or has words already. */
export function writeCallouts(page: Page, area: Area, camera: Camera, callouts: readonly SightedCallout[]): void {
  const placed = callouts.flatMap(({ position, line, sight }) => {
    const sighting = sight ? sight(camera) : { position, isHidden: false };
    const pixel = sighting && pixelOf(camera, sighting.position);
    return pixel ? { pixel, isHidden: sighting.isHidden, line: lineOn(page, line, sighting.isHidden) } : [];
  });
  for (const { pixel, line } of placed.sort((a, b) => +a.isHidden - +b.isHidden)) {
    const [x, y] = pixel;
    const columns = lineWidth(line);
    const column = Math.max(0, Math.min(Math.round(x / page.cellWidth - columns / 2), area.columns - columns));
    const rows = [-1, 1, -2, 2].map((offset) => Math.floor(y / page.cellHeight) + offset);
    const row = rows.find((each) => each >= 0 && each < area.rows && page.isFree(area, column, each, columns));
    if (row !== undefined) page.write(area, line, column, row);
  }
}
