import { BLACK, fromSrgb, isLight, opaquePixel, type Rgb, WHITE } from '../image/color.ts';
import { paste } from '../image/compose.ts';
import { createImage, type Image } from '../image/image.ts';
import { LETTER_WIDTH, paintText } from '../image/lettering.ts';
import { mix } from '../math/scalar.ts';
import type { Label } from '../present/label.ts';
import type { Size } from '../settings/options.ts';
import type { TerminalState } from '../terminal/frame-loop.ts';
import { PagePainter } from './page.ts';
import type { LessonState } from './state.ts';

/** Closer than the font's own lines, so that a slide of 4 to 3 holds a whole step. */
const ROW_HEIGHT = 14;
/** The cells that every step fits in. */
const [COLUMNS, ROWS] = [80, 24];
/** Of the height, at each side. A projector may cut off as much. */
const MARGIN = 0.025;
const PAPER = fromSrgb(0.07, 0.08, 0.1);

/** Draws steps as images, with their words lettered in. */
export class SlidePainter {
  readonly paper: Rgb;
  /** The screen to pass to `openStep`, for a state that this will paint. */
  readonly screen: TerminalState;
  private readonly pages = new PagePainter();
  private readonly image: Image;
  /** The cells, in pixels, and where they start. */
  private readonly page: { left: number; top: number; width: number; height: number };
  private readonly scale: number;

  constructor([width, height]: Size, paper: Rgb = PAPER) {
    const scaleWithin = (margin: number): number =>
      Math.min((width - 2 * margin) / (COLUMNS * LETTER_WIDTH), (height - 2 * margin) / (ROWS * ROW_HEIGHT));
    // Small letters are sharpest at a scale of exactly 1, which is worth more than a margin.
    const isSmall = scaleWithin(0) >= 1 && scaleWithin(0) < 1.25;
    const margin = isSmall ? 0 : MARGIN * Math.min(width, height);
    this.scale = isSmall ? 1 : scaleWithin(margin);
    const cellSize = { width: LETTER_WIDTH * this.scale, height: ROW_HEIGHT * this.scale };
    const columns = Math.floor((width - 2 * margin) / cellSize.width + 1e-6);
    const rows = Math.floor((height - 2 * margin) / cellSize.height + 1e-6);
    const [across, down] = [columns * cellSize.width, rows * cellSize.height].map((side) =>
      Math.max(1, Math.round(side)),
    );
    this.page = { left: (width - across) >> 1, top: (height - down) >> 1, width: across, height: down };
    this.paper = paper;
    this.image = createImage(width, height);
    this.screen = {
      columns,
      rows,
      capabilities: { colors: 'truecolor', unicode: true, background: paper, cellSize, displays: ['half'] },
    };
  }

  /** The next call reuses the image. */
  paint(state: LessonState, isMoving: boolean): Image {
    const { image, page } = this;
    const canvas = { width: page.width, height: page.height, pixelAspect: 1 };
    const { image: pictures, labels } = this.pages.paint(state, canvas, { isMoving, hasKeys: false });
    image.data.fill(0);
    paste(image, pictures, page.left, page.top);
    const paper = opaquePixel(this.paper);
    for (let at = 0; at < image.data.length; at += 4) if (image.data[at + 3] === 0) image.data.set(paper, at);
    for (const label of labels) this.letter(image, label);
    return image;
  }

  private letter(image: Image, { column, row, text, color, background, bold, dim, inverse }: Label): void {
    const { paper, scale, page } = this;
    const ink = isLight(paper) ? BLACK : WHITE;
    const toward = (share: number): Rgb => [
      mix(paper[0], ink[0], share),
      mix(paper[1], ink[1], share),
      mix(paper[2], ink[2], share),
    ];
    // The mix is linear, so dark ink needs a far greater share to stand out as much.
    const [dimShare, plainShare] = ink === WHITE ? [0.4, 0.8] : [0.85, 0.98];
    const own = color ?? toward(bold ? 1 : dim ? dimShare : plainShare);
    const left = page.left + column * LETTER_WIDTH * scale;
    const top = page.top + (row * ROW_HEIGHT - 1) * scale;
    const lettering = inverse ? { color: paper, background: own } : { color: own, halo: background };
    paintText(image, text, left, top, { ...lettering, scale });
  }
}
