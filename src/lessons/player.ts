import { LevelsOfDetail } from '../detail/details.ts';
import { Renderer } from '../render/renderer.ts';
import { DEFAULT_OPTIONS } from '../settings/options.ts';
import { runLoop } from '../terminal/frame-loop.ts';
import { openTerminal } from '../terminal/terminal.ts';
import { optionsOf } from '../viewer/in-effect.ts';
import { isMovingBySelf } from '../viewer/state.ts';
import { displayOf, PagePainter } from './page.ts';
import { type Course, isLessonPlaying, type LessonState, openStep } from './state.ts';
import { updateLesson } from './update.ts';

const isMoving = (state: LessonState): boolean => isLessonPlaying(state) || state.viewer.now < state.viewer.restsAt;

function wakesAt(state: LessonState): number {
  if (isLessonPlaying(state) || isMovingBySelf(state.viewer)) return state.viewer.now;
  return isMoving(state) ? state.viewer.restsAt : Infinity;
}

/** Teaches until the user quits. Without a lesson it starts at the menu. Gives the last command of `c`. */
export async function runLessons(
  course: Course,
  lessonIndex: number | undefined,
  stepIndex: number,
): Promise<string | undefined> {
  // The lessons' own models are small enough to draw whole.
  const details = course.model && new LevelsOfDetail();
  const painter = new PagePainter(new Renderer(details));
  const last = await runLoop<LessonState, never>(openTerminal, {
    start: (screen) => ({
      ...openStep(course, lessonIndex ?? 0, stepIndex, screen),
      overlay: lessonIndex === undefined ? 'menu' : undefined,
    }),
    update: updateLesson,
    draw(state, terminal) {
      const { columns } = state.viewer.screen;
      // The last row holds only keys, and an image that reached it could scroll the screen.
      const rows = Math.max(1, state.viewer.screen.rows - 1);
      const display = displayOf(state);
      const grid = terminal.pixelGrid(display, columns, rows, isMoving(state));
      const page = painter.paint(state, grid, { isMoving: isMoving(state), hasKeys: true, rows });
      return { ...page, display, colors: optionsOf(state.viewer).colors, columns, rows, isMoving: isMoving(state) };
    },
    frameInterval: () => 1 / (course.given.fps ?? DEFAULT_OPTIONS.fps),
    wakesAt,
    isDone: ({ hasQuit }) => hasQuit,
    react() {},
  });
  details?.cancel();
  return last.command?.join(' ');
}
