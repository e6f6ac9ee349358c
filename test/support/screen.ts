import headless from '@xterm/headless';

/** Truecolor frames on a slow link also use the palette's 24 grays, which start at index 232. */
const rgbOf = (color, isIndex) => (isIndex && color >= 232 ? 0x010101 * (8 + 10 * (color - 232)) : color);

/** A screen that keeps what is written to it. */
export class Screen {
  terminal;

  constructor(columns, rows) {
    this.terminal = new headless.Terminal({ cols: columns, rows, allowProposedApi: true });
  }

  write(data) {
    return new Promise((resolve) => this.terminal.write(data, resolve));
  }

  /** The text of each row in sight. */
  lines() {
    const { active } = this.terminal.buffer;
    return Array.from({ length: this.terminal.rows }, (_, y) =>
      active.getLine(active.baseY + y).translateToString(true),
    );
  }

  text() {
    return this.lines().join('\n');
  }

  /** The first `rows` rows as half-block pixels: 0xRRGGBB, or -1 for the terminal's own background. */
  pixels(rows = this.terminal.rows) {
    const { active } = this.terminal.buffer;
    const pixels = [];
    for (let y = 0; y < rows; y++) {
      for (let x = 0; x < this.terminal.cols; x++) {
        const cell = active.getLine(active.baseY + y).getCell(x);
        const glyph = cell.getChars() || ' ';
        const [ink, paper] = [
          rgbOf(cell.getFgColor(), cell.isFgPalette()),
          rgbOf(cell.getBgColor(), cell.isBgPalette()),
        ];
        pixels.push('▀█'.includes(glyph) ? ink : paper, '▄█'.includes(glyph) ? ink : paper);
      }
    }
    return pixels;
  }
}
