// The two boxes that take the whole screen: the menu and the help.

import { clamp } from '../math/scalar.ts';
import type { Label } from '../present/label.ts';
import { BOLD, BORDER, centered, glyphsFor, INVERSE, type Line, placeBox } from '../present/text-layout.ts';
import type { TerminalState } from '../terminal/frame-loop.ts';
import type { Cell } from '../viewer/state.ts';
import type { Lesson } from './lesson.ts';
import type { LessonState } from './state.ts';

const NAME_COLUMNS = 15;
const WIDTH = 78;

/** In the middle of the screen, with as many of some lines as fit. */
function boxFor({ columns, rows }: TerminalState, lineCount: number) {
  const [width, count] = [Math.min(WIDTH, columns), clamp(rows - BORDER.rows, 1, lineCount)];
  return { column: centered(width, columns), row: centered(count + BORDER.rows, rows), width, count };
}

function menuBox({ course: { lessons }, lessonIndex, viewer: { screen } }: LessonState) {
  const box = boxFor(screen, lessons.length);
  return { ...box, first: clamp(lessonIndex - (box.count >> 1), 0, lessons.length - box.count) };
}

/** Its name, then what it teaches. */
export const listing = ({ name, summary }: Lesson): string => name.padEnd(NAME_COLUMNS) + summary;

export function menuLabels(state: LessonState): Label[] {
  const [glyphs, box] = [glyphsFor(state.viewer.screen.capabilities), menuBox(state)];
  const entries = state.course.lessons.map((lesson, i): Line => {
    if (i === state.lessonIndex) return [[listing(lesson).padEnd(box.width), INVERSE]];
    return [[lesson.name.padEnd(NAME_COLUMNS), BOLD], [lesson.summary]];
  });
  const lines = entries.slice(box.first, box.first + box.count);
  const footer = `${glyphs.arrows.slice(1, 3)} choose, Enter opens, ? helps, q quits`;
  return placeBox({ ...box, title: 'Lessons: how a 3D picture is made', footer, lines }, glyphs);
}

/** The index of the lesson whose row of the menu holds a cell. */
export function lessonAt(state: LessonState, cell: Cell): number | undefined {
  const { column, row, width, count, first } = menuBox(state);
  const line = cell.row - row - 1;
  return line >= 0 && line < count && cell.column >= column && cell.column < column + width ? first + line : undefined;
}

const HELP = [
  ['n  p', 'next step and back; also Page Down and Page Up'],
  ['Esc  m', 'the menu, where a click opens a lesson'],
  ['r  q', 'reset the step; quit'],
  [],
  ['a letter', 'raise the value that it stands beside; its capital lowers it'],
  ['Tab', 'pick the next value'],
  ['[  ]', 'lower and raise the picked value'],
  ['=  or a digit', 'type the picked value: 37, -0.5, 2/3 or a name; then Enter'],
  ['drag  click', 'move a large dot in the picture: a point, vertex or light'],
  ['space', 'stop and play'],
  [],
  ['arrows  x y z', 'turn the view, unless the step has a use for that key'],
  ['right drag', 'turn the view; so does a drag that starts off the dots'],
  ['+  _  wheel', 'zoom'],
  [],
  ['Enter', 'check an exercise, or go on'],
  ['!', 'show a right answer'],
  ['c', 'the command for the step as it stands, also printed at exit'],
];

export function lessonHelpLabels({ viewer: { screen } }: LessonState): Label[] {
  const box = boxFor(screen, HELP.length);
  const lines = HELP.slice(0, box.count).map(([keys = '', does = '']): Line => [[keys.padEnd(14), BOLD], [does]]);
  return placeBox({ ...box, title: 'Keys', footer: 'any key goes back', lines }, glyphsFor(screen.capabilities));
}
