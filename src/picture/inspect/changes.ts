import type { Steps } from '../../base/steps.ts';
import type { Shot } from '../../settings/inspection.ts';
import type { Subject } from '../picture.ts';
import type { MarkupMaker } from './markup.ts';

// biome-ignore lint/correctness/useYield: to be written
export const changeMarkup: MarkupMaker = function* () {
  return undefined;
};

/** The one model that shows how the second of two differs from the first. */
// biome-ignore lint/correctness/useYield: to be written
export function* changedSubject(subjects: readonly Subject[], _shot: Shot): Steps<Subject> {
  return subjects[1];
}
