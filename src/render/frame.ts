import type { Range } from '../geometry/mesh.ts';
import { isLight, type Rgb } from '../image/color.ts';
import { add, normalize, scale } from '../math/vector.ts';
import type { Scene } from '../scene/scene.ts';
import { DEFAULT_VIEW, type Light, type View } from '../scene/view.ts';
import { type Camera, type Canvas, createCamera, type Lens, refineLens, shiftOf } from './camera/camera.ts';
import { ambientColor } from './effects/environment.ts';
import { type Exposure, exposureOf, USUAL_EXPOSURE } from './effects/exposure.ts';
import { lightsOf } from './lights.ts';
import type { FrameOptions } from './options.ts';

/** What is settled about a frame before anything is drawn. */
export interface Frame {
  readonly view: View;
  readonly options: FrameOptions;
  readonly camera: Camera;
  /** For a band of a picture: the whole picture's lens, and the band's rows without its margins. */
  readonly wholeLens: Lens;
  readonly shownRows: Range;
  /** In view space, with directions of unit length. */
  readonly lights: readonly Light[];
  readonly ambient: Rgb;
  readonly exposure: Exposure;
  /** A pixel is a square of this many samples a side. */
  readonly samplesPerSide: number;
  /** The camera's lens, onto samples. */
  readonly sampleLens: Lens;
  readonly isMoving: boolean;
  /** Whether several pixels share the colors of one cell. Each pixel is then shown whole or not at all. */
  readonly sharesColors: boolean;
  /** Whether two by two samples on one smooth surface are shaded as one, even if they are four pixels. */
  readonly shadesInBlocks: boolean;
  /** What the model has to stand out from. */
  readonly backdrop: 'dark' | 'light' | 'unknown';
}

/** The camera is fitted to `scene`, and the exposure to `drawn`. */
export function createFrame(scene: Scene, given: View, canvas: Canvas, options: FrameOptions, drawn = scene): Frame {
  const view = copyView(given);
  const { isMoving = false, samplesPerSide = view.plain ? 1 : samplesFor(canvas, isMoving) } = options;
  const behind = view.background ?? options.backdrop;
  const camera = createCamera(scene, view, canvas, options.variation?.nearW);
  const lights = lightsOf(scene, view);
  const backdrop = behind ? (isLight(behind) ? 'light' : 'dark') : 'unknown';
  // Colors that stand for numbers must stay those of their legend.
  const exposure =
    view.plain || options.scales?.length ? USUAL_EXPOSURE : exposureOf(drawn, view, backdrop === 'light', options.tone);
  return onGrid({
    view,
    options,
    camera,
    wholeLens: camera.lens,
    lights: lights.map(({ kind, vector, color }, i) => ({
      kind,
      vector: kind === 'point' ? add(vector, shiftOf(view)) : normalize(vector),
      color: scale(color, i === 0 ? exposure.mainLightGain : 1),
    })),
    ambient: ambientColor(view, lights),
    exposure,
    samplesPerSide,
    isMoving,
    sharesColors: canvas.sharesColors === true,
    shadesInBlocks:
      isMoving &&
      (samplesPerSide === 2 || (samplesPerSide === 1 && canvas.sharesColors === true && canvas.width % 2 === 0)),
    backdrop,
  });
}

/** The pixels and samples that a frame is drawn on. */
type FrameGrid = Partial<Pick<Frame, 'wholeLens' | 'shownRows' | 'samplesPerSide'> & { readonly lens: Lens }>;

/**
 * The same frame on another grid, with all of its rows shown unless the grid names some. All frames are made here, field
 * by field, as V8 compiles the loops that read one again for each new layout.
 */
export function onGrid(frame: Omit<Frame, 'shownRows' | 'sampleLens'>, grid: FrameGrid = {}): Frame {
  const { view, options, camera, lights, ambient, exposure, isMoving, sharesColors, shadesInBlocks, backdrop } = frame;
  const { wholeLens = frame.wholeLens, samplesPerSide = frame.samplesPerSide } = grid;
  const lens = grid.lens ? refineLens(grid.lens, 1) : camera.lens;
  return {
    view,
    options,
    camera: { extent: camera.extent, toView: camera.toView, lens },
    wholeLens,
    shownRows: grid.shownRows ?? { start: 0, end: lens.height },
    lights,
    ambient,
    exposure,
    samplesPerSide: samplesPerSide | 0,
    sampleLens: refineLens(lens, samplesPerSide),
    isMoving,
    sharesColors,
    shadesInBlocks,
    backdrop,
  };
}

const UNSET = { keyLight: null, ambient: null, background: null, time: null, hasHeightColors: null };
const OVERRIDES = { bodyColor: null, surfaceColor: null, specularity: null, roughness: null };
const BLANK_VIEW: Record<keyof View, unknown> = { ...DEFAULT_VIEW, ...UNSET, ...OVERRIDES };
const VIEW_FIELDS = Object.keys(BLANK_VIEW) as (keyof View)[];

/** Gives every view the same fields in the same order. V8 would compile the shading loops again for each new layout. */
function copyView(given: View): View {
  const view: Record<keyof View, unknown> = { ...BLANK_VIEW };
  for (const field of VIEW_FIELDS) view[field] = given[field];
  return view as View;
}

/** The fewer the pixels, the more each one matters. */
function samplesFor({ width, height, sharesColors }: Canvas, isMoving: boolean): number {
  const pixels = width * height;
  if (pixels > 9e6 || Math.max(width, height) > 8000) return 1;
  if (isMoving) return sharesColors ? 1 : pixels > 6000 ? 2 : 3;
  if (sharesColors) return 2;
  return pixels > 1e6 ? 2 : pixels > 1e5 ? 3 : 4;
}
