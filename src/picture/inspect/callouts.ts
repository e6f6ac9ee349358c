import { type Area, lineWidth } from '../../present/text-layout.ts';
import { type Camera, projectPoint } from '../../render/camera/camera.ts';
import type { Callout } from './markup.ts';
import type { Page } from './page.ts';

/** Writes each callout just above or below its place, unless that is out of the pane or has words already. */
export function writeCallouts(page: Page, area: Area, camera: Camera, callouts: readonly Callout[]): void {
  for (const { position, line } of callouts) {
    const [x, y, z] = projectPoint(camera, position);
    const { width, height, perspective, nearW } = camera.lens;
    if (!(x >= 0 && x < width && y >= 0 && y < height && 1 - z * perspective > nearW)) continue;
    const columns = lineWidth(line);
    const column = Math.max(0, Math.min(Math.round(x / page.cellWidth - columns / 2), area.columns - columns));
    const rows = [-1, 1, -2, 2].map((offset) => Math.floor(y / page.cellHeight) + offset);
    const row = rows.find((each) => each >= 0 && each < area.rows && page.isFree(area, column, each, columns));
    if (row !== undefined) page.write(area, line, column, row);
  }
}
