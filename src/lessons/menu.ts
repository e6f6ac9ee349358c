import { clamp } from '../math/scalar.ts';
import type { Label } from '../present/label.ts';
import { BOLD, BORDER, centered, glyphsFor, INVERSE, type Line, placeBox } from '../present/text-layout.ts';
import type { Lesson } from './lesson.ts';
import type { LessonState } from './state.ts';

const NAME_COLUMNS = 15;
const WIDTH = 78;

/** Its name, then what it teaches. */
export const listing = ({ name, summary }: Lesson): string => name.padEnd(NAME_COLUMNS) + summary;

export function menuLabels({ course: { lessons }, lessonIndex, viewer: { screen } }: LessonState): Label[] {
  const glyphs = glyphsFor(screen.capabilities);
  const width = Math.min(WIDTH, screen.columns);
  const entries = lessons.map((lesson, i): Line => {
    if (i === lessonIndex) return [[listing(lesson).padEnd(width), INVERSE]];
    return [[lesson.name.padEnd(NAME_COLUMNS), BOLD], [lesson.summary]];
  });
  const count = clamp(screen.rows - BORDER.rows, 1, entries.length);
  const first = clamp(lessonIndex - (count >> 1), 0, entries.length - count);
  const lines = entries.slice(first, first + count);
  const place = { column: centered(width, screen.columns), row: centered(count + BORDER.rows, screen.rows) };
  const footer = `${glyphs.arrows.slice(1, 3)} choose, Enter opens, q quits`;
  return placeBox({ ...place, width, title: 'Lessons: how a 3D picture is made', footer, lines }, glyphs);
}
