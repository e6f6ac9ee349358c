import { luminance } from '../image/color.ts';
import { paste } from '../image/compose.ts';
import { createImage, type Image } from '../image/image.ts';
import { clamp } from '../math/scalar.ts';
import { scale } from '../math/vector.ts';
import type { DisplayName } from '../present/displays.ts';
import { type Label, textWidth } from '../present/label.ts';
import type { Area } from '../present/text-layout.ts';
import { type Canvas, createCamera, projectPoint } from '../render/camera/camera.ts';
import { Renderer } from '../render/renderer.ts';
import type { View } from '../scene/view.ts';
import { optionsOf } from '../viewer/in-effect.ts';
import { annotationsOf } from './kit/marks.ts';
import { UNIT_BALL } from './kit/stage.ts';
import { layOutStep, placeLines } from './layout.ts';
import type { LessonPane } from './lesson.ts';
import { menuLabels } from './menu.ts';
import { enlarged } from './resize.ts';
import { type LessonState, situationOf, stepOf } from './state.ts';

/** A whole screen. */
export interface LessonPage {
  /** The next page reuses it. */
  readonly image: Image;
  readonly labels: readonly Label[];
}

interface PageOptions {
  readonly isMoving: boolean;
  /** A saved step has no keys to press. */
  readonly hasKeys: boolean;
  /** How many of the screen's rows the grid covers, if not all. */
  readonly rows?: number;
}

export function displayOf(state: LessonState): DisplayName {
  const { display } = optionsOf(state.viewer);
  return display === 'half' && !state.course.given.display ? (stepOf(state).display ?? display) : display;
}

/** Lines are a pixel wide up to this many pixels of height, and grow with the picture from there. */
const THIN_LINE_HEIGHT = 110;

/** The most pixels on the shorter side of a coarse picture. */
const COARSE_SIDE = 130;

/** Colors that suit the stage are too pale for words on a light page. */
const darkened = (label: Label): Label => (label.color ? { ...label, color: scale(label.color, 0.5) } : label);

/** Draws steps. Each pane goes through the one renderer, and is pasted into its place. */
export class PagePainter {
  private readonly renderer: Renderer;
  private image = createImage(0, 0);

  constructor(renderer = new Renderer()) {
    this.renderer = renderer;
  }

  /** `grid` covers the cells of the state's screen. */
  paint(state: LessonState, grid: Canvas, options: PageOptions): LessonPage {
    if (this.image.width === grid.width && this.image.height === grid.height) this.image.data.fill(0);
    else this.image = createImage(grid.width, grid.height);
    if (state.showsMenu) return { image: this.image, labels: menuLabels(state) };

    const situation = situationOf(state);
    // Displays that draw with thin glyphs would fill the stage with them.
    const isBare = ['ascii', 'braille'].includes(displayOf(state));
    const content = stepOf(state).show(situation);
    const { labels, areas } = layOutStep(state, content, options.hasKeys);
    const tags = areas.flatMap((area, i) => {
      const pane = content.panes[i];
      const view = { ...situation.view, ...pane.view, ...(isBare && { background: undefined }) };
      return this.paintPane(state, pane, view, area, grid.pixelAspect, options);
    });
    const { background } = state.viewer.screen.capabilities;
    const isOnLight = background !== undefined && luminance(...background) > 0.3;
    return { image: this.image, labels: [...tags, ...(isOnLight ? labels.map(darkened) : labels)] };
  }

  /** Gives the labels of the pane's marks. */
  private paintPane(
    state: LessonState,
    pane: LessonPane,
    own: View,
    area: Area,
    pixelAspect: number,
    page: PageOptions,
  ): Label[] {
    const { screen } = state.viewer;
    const { isMoving, rows = screen.rows } = page;
    const [across, down] = [this.image.width / screen.columns, this.image.height / rows];
    const width = Math.max(1, Math.round(area.columns * across));
    const height = Math.max(1, Math.round(area.rows * down));
    const canvas = { width, height, pixelAspect };
    const shape = (width * pixelAspect) / height;
    const view = { ...own, zoom: (own.zoom * Math.min(1, shape / (stepOf(state).aspect ?? 1))) / Math.min(1, shape) };

    const { marks = [] } = pane;
    const options = {
      framedBy: UNIT_BALL,
      // Several samples smooth the edges, and leave the light in a plain view as its formula has it.
      samplesPerSide: width * height < (isMoving ? 3000 : 1e5) ? 3 : 2,
      backdrop: screen.capabilities.background,
      annotations: annotationsOf(marks, Math.max(1, height / THIN_LINE_HEIGHT)),
      isMoving,
      ...pane.options,
    };
    const factor = stepOf(state).isCoarse ? Math.ceil(Math.min(width, height) / COARSE_SIDE) : 1;
    const drawn = { width: Math.ceil(width / factor), height: Math.ceil(height / factor), pixelAspect };
    const small = this.renderer.render(pane.scene, view, drawn, options);
    const picture = factor > 1 ? enlarged(small, factor, width, height) : small;
    paste(this.image, picture, Math.round(area.column * across), Math.round(area.row * down));

    const camera = createCamera(options.framedBy, view, canvas);
    return marks.flatMap(({ tag, color }) => {
      if (!tag) return [];
      const [x, y] = projectPoint(camera, tag.at);
      if (!(x > -width && x < 2 * width && y > -height && y < 2 * height)) return [];
      const length = textWidth(tag.text);
      const column = area.column + clamp(Math.round(x / across - length / 2), 0, area.columns - length);
      const row = area.row + clamp(Math.floor(y / down), 0, area.rows - 1);
      return placeLines([[[tag.text, { color, background: view.background, bold: true }]]], column, row, screen);
    });
  }
}
