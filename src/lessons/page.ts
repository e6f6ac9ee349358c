import { BLACK, isLight } from '../image/color.ts';
import { paste } from '../image/compose.ts';
import { createImage, type Image } from '../image/image.ts';
import { clamp } from '../math/scalar.ts';
import { scale } from '../math/vector.ts';
import type { DisplayName } from '../present/displays.ts';
import { type Label, textWidth } from '../present/label.ts';
import type { Area } from '../present/text-layout.ts';
import { type Camera, type Canvas, createCamera, projectPoint } from '../render/camera/camera.ts';
import { Renderer } from '../render/renderer.ts';
import type { Scene } from '../scene/scene.ts';
import type { View } from '../scene/view.ts';
import { optionsOf } from '../viewer/in-effect.ts';
import { commandLabels } from '../viewer/overlays/command.ts';
import { TO_EYE } from './kit/light.ts';
import { annotationsOf } from './kit/marks.ts';
import { fromScreen, UNIT_BALL } from './kit/stage.ts';
import { slicingOf } from './kit/wires.ts';
import { layOutStep, placeLines } from './layout.ts';
import type { LessonPane } from './lesson.ts';
import { lessonHelpLabels, menuLabels } from './menu.ts';
import { enlarged } from './resize.ts';
import { contentOf, type LessonState, modelOf, situationOf, stepOf } from './state.ts';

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
  if (display !== 'half' || state.course.given.display) return display;
  const step = stepOf(state);
  const finer = step.slicedDisplay && slicingOf(modelOf(state)) ? step.slicedDisplay : step.display;
  return finer && state.viewer.screen.capabilities.displays.includes(finer) ? finer : display;
}

const isOnLight = ({ viewer }: LessonState): boolean => isLight(viewer.screen.capabilities.background ?? BLACK);

/** The most pixels on the shorter side of a wireframe. */
const COARSE_SIDE = 260;

/** How a pane is seen on a canvas of some shape. */
export function framePane(
  state: LessonState,
  pane: LessonPane,
  given: Canvas,
): { view: View; canvas: Canvas; framedBy: Scene; camera: Camera } {
  const { width, height } = given;
  // Huge pixels fill their area exactly, even where that leaves them not quite square.
  const canvas = pane.grid ? { width, height, pixelAspect: (pane.grid[0] * height) / (pane.grid[1] * width) } : given;
  const shape = (width * canvas.pixelAspect) / height;
  // Displays that draw with thin glyphs would fill the stage with them.
  const isBare = ['ascii', 'braille'].includes(displayOf(state));
  const isDarkInk = isBare && isOnLight(state) && stepOf(state).isWireframe;
  const bare = { background: undefined, ...(isDarkInk && { bodyColor: BLACK }) };
  const own = { ...situationOf(state).view, ...pane.view, ...(isBare && bare) };
  const fitting = pane.grid ? 1 : Math.min(1, shape / (stepOf(state).aspect ?? 1)) / Math.min(1, shape);
  // A wireframe needs all the pixels that it can get, so it is framed by its own turn and not by the ball around it.
  const isTight = stepOf(state).isWireframe && stepOf(state).model !== undefined;
  const framedBy = pane.options?.framedBy ?? (isTight ? modelOf(state) : UNIT_BALL);
  const view: View = { ...own, zoom: own.zoom * fitting, ...(isTight && { fit: 'turn' }) };
  return { view, canvas, framedBy, camera: createCamera(framedBy, view, canvas) };
}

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
    if (state.showsHelp) return { image: this.image, labels: lessonHelpLabels(state) };
    if (state.overlay === 'menu') return { image: this.image, labels: menuLabels(state) };

    const content = contentOf(state);
    const { labels, areas } = layOutStep(state, content, options.hasKeys);
    const tags = areas.flatMap((area, i) => this.paintPane(state, content.panes[i], area, grid.pixelAspect, options));
    if (state.overlay === 'command') {
      labels.push(...commandLabels({ ...state.viewer, choices: { hud: false }, command: state.command }));
    }
    return { image: this.image, labels: [...tags, ...(isOnLight(state) ? labels.map(darkened) : labels)] };
  }

  /** Gives the labels of the pane's marks. */
  private paintPane(state: LessonState, pane: LessonPane, area: Area, pixelAspect: number, page: PageOptions): Label[] {
    const { screen } = state.viewer;
    const { isMoving, rows = screen.rows } = page;
    const [across, down] = [this.image.width / screen.columns, this.image.height / rows];
    const width = Math.max(1, Math.round(area.columns * across));
    const height = Math.max(1, Math.round(area.rows * down));
    const { view, canvas, framedBy, camera } = framePane(state, pane, { width, height, pixelAspect });

    const { marks = [] } = pane;
    const options = {
      framedBy,
      // Several samples smooth the edges, and leave the light in a plain view as its formula has it.
      samplesPerSide: width * height < (isMoving ? 3000 : 1e5) ? 3 : 2,
      backdrop: screen.capabilities.background,
      annotations: annotationsOf(marks, Math.min(height, 1.2 * width * pixelAspect), fromScreen(view, TO_EYE)),
      isMoving,
      ...pane.options,
    };
    const factor = stepOf(state).isWireframe ? Math.ceil(Math.min(width, height) / COARSE_SIDE) : 1;
    const drawn = { ...canvas, width: Math.ceil(width / factor), height: Math.ceil(height / factor) };
    const small = this.renderer.render(pane.scene, view, drawn, options);
    const picture = factor > 1 ? enlarged(small, factor, width, height) : small;
    paste(this.image, picture, Math.round(area.column * across), Math.round(area.row * down));

    return marks.flatMap(({ tag, color }) => {
      if (!tag) return [];
      const [x, y] = projectPoint(camera, tag.at);
      if (!(x > -width && x < 2 * width && y > -height && y < 2 * height)) return [];
      const length = textWidth(tag.text);
      // Only a slide can put words between its cells.
      const [left, top] = [x / across - length / 2, y / down - 0.5].map((at) =>
        state.course.isForSlides ? at : Math.round(at),
      );
      const column = area.column + clamp(left, 0, area.columns - length);
      const row = area.row + clamp(top, 0, area.rows - 1);
      return placeLines([[[tag.text, { color, background: view.background, bold: true }]]], column, row, screen);
    });
  }
}
