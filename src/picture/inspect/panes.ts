import type { Area } from '../../present/text-layout.ts';
import { type Canvas, createCamera } from '../../render/camera/camera.ts';
import type { Scene } from '../../scene/scene.ts';
import type { Shot } from '../../settings/inspection.ts';
import { across, type Page } from './page.ts';

/** One view of one model. */
export interface Pane {
  readonly area: Area;
  readonly shot: Shot;
  readonly title?: string;
  /** Whether it is one of a drawing's three views, which the user cannot turn. */
  readonly isFixed?: boolean;
}

/** As on a third-angle drawing: the top above the front, and the right side beside it. The free corner has the view. */
const DRAWING = ['top', undefined, 'front', 'right'] as const;

/** A box leaves a row above and below for its dimensions. */
const withRoom = (shot: Shot, rows: number): Shot =>
  shot.box ? { ...shot, zoom: shot.zoom * Math.max(0.75, 1 - 2 / rows) } : shot;

export function panesOf(page: Page, area: Area, given: Shot, framedBy: Scene): Pane[] {
  const shot = withRoom(given, given.views === '4' ? area.rows / 2 : area.rows);
  if (shot.views !== '4') return [{ area, shot }];
  const rows = Math.max(1, area.rows >> 1);
  const areas = [0, area.rows - rows].flatMap((row) => across({ ...area, row: area.row + row, rows }, 2));
  const shots = DRAWING.map(
    (view): Shot | undefined =>
      view && { ...shot, position: undefined, view, rotate: [0, 0, 0], ortho: true, fit: 'view', ground: false },
  );
  const canvas = page.canvasOf(areas[0]);
  const scales = shots.map((each) => (each ? scaleOf(framedBy, each, canvas) : Infinity));
  return shots.map((each, i) => ({
    area: areas[i],
    // The three share a scale, so that they line up.
    shot: each ? { ...each, zoom: (shot.zoom * Math.min(...scales)) / scales[i] } : shot,
    isFixed: each !== undefined,
    title: each?.view ?? (shot.rotate.some(Boolean) ? undefined : shot.view),
  }));
}

const scaleOf = (scene: Scene, shot: Shot, canvas: Canvas): number => createCamera(scene, shot, canvas).lens.scaleX;
