import { linearToByte, type Rgb } from '../../image/color.ts';
import { paste } from '../../image/compose.ts';
import { createImage, type Image } from '../../image/image.ts';
import type { Grid, LabeledImage } from '../../picture/picture.ts';
import type { Label } from '../../present/label.ts';
import { shortened } from '../../present/text-layout.ts';
import type { Size } from '../../settings/options.ts';
import type { Medium } from '../medium.ts';
import type { Caption, CaptionWriter } from './captions.ts';
import type { SheetLayout } from './layout.ts';

/** A tile with room for this many lines of text gives a second one to its caption. */
const ROOMY_LINES = 7;

interface Page {
  readonly size: Size;
  readonly image: Image;
  readonly labels: Label[];
}

/** Puts tiles in their places. Text has a page for each row of tiles, so that it shows as it is drawn. */
export class Tiles {
  readonly hasVerdicts: boolean;
  /** Of the picture in a tile. */
  readonly grid: Grid;
  /** Letters in a line of a caption. */
  readonly room: number;
  private readonly medium: Medium;
  private readonly layout: SheetLayout;
  private readonly pen: CaptionWriter;
  private readonly background?: Rgb;
  private readonly rowsPerPage: number;
  private readonly inner: Size;
  private placed = 0;
  private page?: Page;

  constructor(medium: Medium, layout: SheetLayout, pen: CaptionWriter, background?: Rgb) {
    [this.medium, this.layout, this.pen, this.background] = [medium, layout, pen, background];
    const [[width, height], [letterWidth, lineHeight]] = [layout.tile, pen.letter];
    this.hasVerdicts = height >= ROOMY_LINES * lineHeight;
    this.inner = [Math.max(1, width - letterWidth), Math.max(1, height - (this.hasVerdicts ? 2 : 1) * lineHeight)];
    this.grid = medium.gridOf(this.inner);
    this.room = Math.floor(this.inner[0] / letterWidth);
    this.rowsPerPage = this.grid.cells ? 1 : layout.down;
  }

  /** Fills the next tile. Returns a page's bytes once it is full. */
  add(picture: LabeledImage | undefined, captions: readonly Caption[]): Promise<Uint8Array> | undefined {
    const { across, tile } = this.layout;
    const page = this.page ?? this.blankPage();
    const left = (this.placed % across) * tile[0] + Math.floor((tile[0] - this.inner[0]) / 2);
    const top = (Math.floor(this.placed / across) % this.rowsPerPage) * tile[1];
    if (picture) {
      const [x, y] = [(left * page.image.width) / page.size[0], (top * page.image.height) / page.size[1]];
      paste(page.image, picture.image, Math.round(x), Math.round(y));
      for (const label of picture.labels)
        page.labels.push({ ...label, column: left + label.column, row: top + label.row });
    }
    // Where there is no room for a second line, it stands in place of a missing picture.
    const lineTops = [this.inner[1], this.hasVerdicts ? this.inner[1] + this.pen.letter[1] : this.inner[1] >> 1];
    captions.forEach(({ text, isWarning }, line) => {
      const fitting = shortened(text, this.room, this.pen.glyphs);
      this.pen.write(page, { text: fitting, isWarning }, left, top + lineTops[line], this.inner[0]);
    });
    const isFull = ++this.placed % (across * this.rowsPerPage) === 0;
    this.page = isFull ? undefined : page;
    return isFull ? this.medium.encode(page, page.size) : undefined;
  }

  private blankPage(): Page {
    const { size: whole, across, down, tile } = this.layout;
    const row = this.placed / across;
    const size: Size = [whole[0], row + this.rowsPerPage < down ? tile[1] : whole[1] - row * tile[1]];
    const { width, height } = this.medium.gridOf(size);
    const image = createImage(width, height);
    if (this.background) Buffer.from(image.data.buffer).fill(Buffer.of(...this.background.map(linearToByte), 255));
    return { size, image, labels: [] };
  }
}
