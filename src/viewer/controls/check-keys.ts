import { dataFieldNames } from '../../scene/fields.ts';
import { COMPUTED_FIELDS, NO_FIELD, SHAPE_FIELDS } from '../../settings/color-kinds.ts';
import { cycle } from '../../settings/kinds.ts';
import { usualFieldOf } from '../../settings/usual-coloring.ts';
import { optionsOf } from '../in-effect.ts';
import { change, currentScene, referenceScene, type ViewerState } from '../state.ts';
import type { Binding } from './keys.ts';

const CHECK_NOTICES = {
  minWall: 'walls: a period flies to the thinnest',
  maxOverhang: 'overhangs: a period flies to the next',
  crossings: 'crossings: a period flies to the next',
  bed: 'the bed',
};
type Check = keyof typeof CHECK_NOTICES;

/** One check at a time, with the command line's limits. A wall of 0 marks the thinnest, and so needs no unit. */
function nextCheck(state: ViewerState): ViewerState {
  const { minWall = 0, maxOverhang = 45, bed } = state.given;
  const limits = { minWall, maxOverhang, crossings: true, bed };
  const checks = (Object.keys(limits) as Check[]).filter((check) => limits[check] !== undefined);
  const on = checks.filter((check) => (state.choices[check] ?? false) !== false);
  const next = cycle([undefined, ...checks], on.length === 1 ? on[0] : undefined, 1);
  const changes = Object.fromEntries(checks.map((check) => [check, check === next ? limits[check] : undefined]));
  return { ...change(state, changes), siteIndex: undefined, notice: next ? CHECK_NOTICES[next] : 'no print check' };
}

/** The file's own fields come first. A range belongs to the field that it was given with. */
function nextField(state: ViewerState): ViewerState {
  const { file, given } = state;
  const hasFaces = file.status === 'shown' && file.contents.triangles > 0;
  const computed = COMPUTED_FIELDS.filter((name) => hasFaces || !SHAPE_FIELDS.includes(name));
  const usual = usualFieldOf(referenceScene(state)).name;
  const names = [...new Set([...dataFieldNames(currentScene(state)), usual ?? [], ...computed].flat())];
  const colorBy = cycle([...names, undefined], optionsOf(state).colorBy, 1) ?? (usual && NO_FIELD);
  return change(state, { colorBy, range: colorBy === (given.colorBy ?? usual) ? given.range : undefined });
}

export const CHECK_KEYS: readonly Binding[] = [
  {
    label: 'W',
    help: 'walls, overhang, crossing',
    actions: { W: nextCheck },
    titles: { W: ['next print check', 'printing thin walls thickness overhangs supports'] },
  },
  {
    label: 'I',
    help: 'color by the next field',
    actions: { I: nextField },
    titles: { I: ['color by the next field', 'heatmap data scalar'] },
  },
];
