import type { Capabilities } from '../present/capabilities.ts';
import { CellScreen } from '../present/cell-screen.ts';
import {
  type Display,
  type DisplayName,
  hasRealPixels,
  type ImageRoute,
  loadDisplay,
  type PixelGrid,
  type PutInFile,
  pixelGrid,
} from '../present/displays.ts';
import { type Label, toColumns } from '../present/label.ts';
import { coarsen, finestMovingScale, imageRows, PixelScreen } from '../present/pixel-screen.ts';
import type { Screen, ScreenFrame } from '../present/screen.ts';
import { screenSize } from './device.ts';

const toAscii = (label: Label): Label => ({
  ...label,
  text: toColumns(label.text)
    .map((character) => (/^[ -~]$/.test(character) ? character : '?'))
    .join(''),
});

/** Keeps the right kind of screen for the display in use, and loads displays as they are asked for. */
export class ScreenSelector {
  screen: Screen | undefined;
  private name: DisplayName | undefined;
  private display: Display | undefined;
  /** What the display was loaded for. */
  private route: ImageRoute = {};
  /** Set once the terminal has shown that it reads our files. */
  putInFile: PutInFile | undefined;

  /** The codes that remove what the display in use leaves behind. */
  get cleanUp(): string {
    return (this.display && 'encode' in this.display && this.display.cleanUp) || '';
  }

  /** The next frame starts from an empty screen. */
  forget(): void {
    this.screen = undefined;
  }

  pixelGrid(
    name: DisplayName,
    columns: number,
    rows: number,
    isMoving: boolean,
    { cellSize }: Capabilities,
  ): PixelGrid {
    if (!hasRealPixels(name)) return pixelGrid(name, columns, rows, cellSize);
    const grid = pixelGrid(name, columns, imageRows(rows, screenSize().rows), cellSize);
    const linkScale = this.screen instanceof PixelScreen ? this.screen.linkScale : 1;
    return isMoving ? coarsen(grid, Math.max(finestMovingScale(grid), linkScale)) : grid;
  }

  /** `write` gets what must go out ahead of the frame. */
  paint(
    frame: ScreenFrame,
    capabilities: Capabilities,
    budget: number,
    write: (codes: string) => void,
  ): Uint8Array | Promise<Uint8Array> {
    const isSameRoute = capabilities.isInTmux === this.route.isInTmux;
    const isLoaded = frame.display === this.name && (isSameRoute || !hasRealPixels(frame.display));
    if (this.display && isLoaded) return this.draw(this.display, frame, capabilities, budget);
    const start = (display: Display): Uint8Array => {
      write(this.cleanUp);
      this.name = frame.display;
      this.display = display;
      this.route = capabilities;
      this.forget();
      return this.draw(display, frame, capabilities, budget);
    };
    const display = loadDisplay(frame.display, capabilities);
    return display instanceof Promise ? display.then(start) : start(display);
  }

  private draw(display: Display, frame: ScreenFrame, capabilities: Capabilities, budget: number): Uint8Array {
    if (!this.screen) {
      const { columns, rows } = screenSize();
      this.screen =
        'encode' in display
          ? new PixelScreen(display, columns, rows, { ...capabilities, putInFile: (bytes) => this.putInFile?.(bytes) })
          : new CellScreen(display, columns, rows);
    }
    const safe = capabilities.unicode ? frame : { ...frame, labels: frame.labels.map(toAscii) };
    return this.screen.draw(safe, capabilities.background, budget);
  }
}
