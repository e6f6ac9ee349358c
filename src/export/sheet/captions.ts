import type { DescribedScene } from '../../analysis/facts.ts';
import { sceneContents } from '../../analysis/measure.ts';
import { topologyOf } from '../../analysis/topology/topology.ts';
import { counted, grouped } from '../../base/words.ts';
import { fromSrgb, type Rgb } from '../../image/color.ts';
import type { Image } from '../../image/image.ts';
import { faultsOf, findingsOf } from '../../picture/verdict.ts';
import { type Label, textWidth, toColumns } from '../../present/label.ts';
import { type Glyphs, glyphsFor } from '../../present/text-layout.ts';
import type { Size } from '../../settings/options.ts';

/** A line under a picture. */
export interface Caption {
  readonly text: string;
  readonly isWarning?: boolean;
}

/** The formats of printing and CAD, which are meant to hold solids. In the others, an open surface is no fault. */
const SOLID_FORMATS = ['stl', '3mf', 'amf', 'step', 'iges', 'brep'];

/** What matters most about a model's surface, in few words. */
export function verdictOf({ format, scene, notes }: DescribedScene): Caption {
  const topology = topologyOf(scene);
  const { bodies, cavities, watertight, closed } = topology;
  const isOpenByDesign = !closed && !SOLID_FORMATS.includes(format);
  const { cutOff, lostFaces, lostMeshes } = findingsOf({ ...topology, notes });
  const faults = isOpenByDesign
    ? [cutOff, lostFaces, lostMeshes].flatMap((loss) => loss?.text ?? [])
    : faultsOf({ ...topology, notes }).filter((fault) => fault !== 'no surface');
  // A tile has no room for what is in parentheses.
  if (faults.length > 0) return { text: faults.join(', ').replace(/ \(.*?\)/g, ''), isWarning: true };
  const { triangles, lines, points } = sceneContents(scene);
  if (isOpenByDesign && bodies > 0) return { text: counted(triangles, 'triangle') };
  if (bodies - cavities > 1) return { text: `${grouped(bodies - cavities)} closed bodies` };
  if (bodies > 0) return { text: watertight ? 'watertight' : 'closed' };
  return { text: lines > 0 ? counted(lines, 'line') : points > 0 ? counted(points, 'point') : 'no surface' };
}

/** How words get onto a sheet. Lengths are in the units of the medium. */
export interface CaptionWriter {
  readonly letter: Size;
  readonly glyphs: Glyphs;
  /** Texts that would look the same give the same result. */
  lookOf(text: string): string;
  /** Centers a line in `width`, on the image or among the labels. */
  write(page: { image: Image; labels: Label[] }, caption: Caption, left: number, top: number, width: number): void;
}

/** Legible on dark and light. */
const WARNING: Rgb = fromSrgb(0.93, 0.42, 0.16);

export const textCaptions = (cells: { unicode: boolean }): CaptionWriter => ({
  letter: [1, 1],
  glyphs: glyphsFor(cells),
  lookOf: (text) => toColumns(text).join(''),
  write({ labels }, { text, isWarning }, left, row, width) {
    const column = left + Math.floor((width - textWidth(text)) / 2);
    labels.push({ column, row, text, color: isWarning ? WARNING : undefined });
  },
});

/** Words stand on a plate, as a transparent picture may be shown on any color. */
export async function pixelCaptions(scale: number): Promise<CaptionWriter> {
  const { LETTER_WIDTH, LINE_HEIGHT, letteringWidth, paintText, withBoxes } = await import('../../image/lettering.ts');
  const [background, light] = [fromSrgb(0.13, 0.14, 0.16), fromSrgb(0.93, 0.93, 0.93)];
  return {
    letter: [LETTER_WIDTH * scale, LINE_HEIGHT * scale],
    glyphs: glyphsFor({ unicode: true }),
    lookOf: (text) => withBoxes(text, scale),
    write({ image }, { text, isWarning }, left, top, width) {
      const lettering = { color: isWarning ? WARNING : light, scale };
      const centered = (line: string): number => left + Math.floor((width - letteringWidth(line, scale)) / 2);
      const plate = ' '.repeat(Math.floor(width / (LETTER_WIDTH * scale)));
      paintText(image, plate, centered(plate), top, { ...lettering, background });
      paintText(image, text, centered(text), top, lettering);
    },
  };
}
