import { BLACK, fromSrgb, luminance, opaquePixel, type Rgb, WHITE } from '../image/color.ts';
import type { Image } from '../image/image.ts';
import { LETTER_WIDTH, paintText } from '../image/lettering.ts';
import { mix } from '../math/scalar.ts';
import type { Label } from '../present/label.ts';
import type { Size } from '../settings/options.ts';
import type { TerminalState } from '../terminal/frame-loop.ts';
import { PagePainter } from './page.ts';
import { shrunk } from './resize.ts';
import type { LessonState } from './state.ts';

/** Closer than the font's own lines, so that a slide of 4 to 3 holds a whole step. */
const ROW_HEIGHT = 14;
/** The cells that every step fits in. */
const [COLUMNS, ROWS] = [80, 24];
const PAPER = fromSrgb(0.07, 0.08, 0.1);

/** Draws steps as images, with their words lettered in. */
export class SlidePainter {
  readonly paper: Rgb;
  /** The screen to pass to `openStep`, for a state that this will paint. */
  readonly screen: TerminalState;
  private readonly pages = new PagePainter();
  private readonly size: Size;
  /** The font has whole scales only. Where none suits, the slide is drawn larger and then shrunk. */
  private readonly drawnSize: Size;
  private readonly scale: number;

  constructor([width, height]: Size, paper: Rgb = PAPER) {
    const fitting = Math.min(width / (COLUMNS * LETTER_WIDTH), height / (ROWS * ROW_HEIGHT));
    const isSharp = Math.floor(fitting) > 0.85 * fitting;
    this.scale = isSharp ? Math.floor(fitting) : Math.ceil(fitting);
    const enlargement = isSharp ? 1 : this.scale / fitting;
    this.paper = paper;
    this.size = [width, height];
    this.drawnSize = [Math.round(width * enlargement), Math.round(height * enlargement)];
    const cellSize = { width: LETTER_WIDTH * this.scale, height: ROW_HEIGHT * this.scale };
    this.screen = {
      columns: Math.floor(this.drawnSize[0] / cellSize.width),
      rows: Math.floor(this.drawnSize[1] / cellSize.height),
      capabilities: { colors: 'truecolor', unicode: true, background: paper, cellSize, displays: ['half'] },
    };
  }

  /** The next call may reuse the image. */
  paint(state: LessonState, isMoving: boolean): Image {
    const [width, height] = this.drawnSize;
    const { image, labels } = this.pages.paint(state, { width, height, pixelAspect: 1 }, { isMoving, hasKeys: false });
    const paper = opaquePixel(this.paper);
    for (let at = 0; at < image.data.length; at += 4) if (image.data[at + 3] === 0) image.data.set(paper, at);
    for (const label of labels) this.letter(image, label);
    return width === this.size[0] ? image : shrunk(image, ...this.size);
  }

  private letter(image: Image, { column, row, text, color, background, bold, dim, inverse }: Label): void {
    const { paper, scale, screen } = this;
    const ink = luminance(...paper) > 0.3 ? BLACK : WHITE;
    const toward = (share: number): Rgb => [
      mix(paper[0], ink[0], share),
      mix(paper[1], ink[1], share),
      mix(paper[2], ink[2], share),
    ];
    const own = color ?? toward(bold ? 1 : dim ? 0.4 : ink === WHITE ? 0.7 : 0.96);
    // What is left over of the width is shared by both sides. Rows share the rest of the height, as the pictures do.
    const left = column * LETTER_WIDTH * scale + ((image.width - screen.columns * LETTER_WIDTH * scale) >> 1);
    const top = Math.round((row * image.height) / screen.rows) - scale;
    const lettering = inverse ? { color: paper, background: own } : { color: own, halo: background };
    paintText(image, text, left, top, { ...lettering, scale });
  }
}
