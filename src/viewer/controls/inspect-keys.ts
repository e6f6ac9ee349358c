import { transformDirection } from '../../math/matrix.ts';
import { vectorAt } from '../../math/vector.ts';
import { orientationOf } from '../../scene/orientation.ts';
import { type Cut, nearSide } from '../../settings/inspection.ts';
import { AXES, middleCut, slideCut } from '../../settings/inspection-kinds.ts';
import { cycle, type Direction } from '../../settings/kinds.ts';
import { optionsOf, stopSpin } from '../in-effect.ts';
import { change, framedScene, type Inspector, toggleOverlay, type ViewerState } from '../state.ts';
import type { Action, Binding } from './keys.ts';
import { toggleJointList } from './rows.ts';

/** For a key whose code is loaded on first use. Until then it waits, and so do the keys after it. */
export const onceLoaded =
  (key: string, action: (state: ViewerState, inspector: Inspector) => ViewerState): Action =>
  (state) =>
    state.inspector ? action(state, state.inspector) : { ...state, waitingEvents: [{ type: 'key', name: key }] };

const flip =
  (field: 'axes' | 'facts' | 'compare' | 'diff'): Action =>
  (state) =>
    change(state, { [field]: !state.choices[field] });

/** The cut faces the eye, and stays so, as the spin stops. */
function cutAcross(spinning: ViewerState, axis: Cut['axis'] | undefined): ViewerState {
  if (!axis) return change(spinning, { section: undefined });
  const state = stopSpin(spinning);
  const options = optionsOf(state);
  const [, , toward] = transformDirection(orientationOf(options), vectorAt(AXES.map((each) => +(each === axis))));
  const side = Math.abs(toward) < 1e-6 ? undefined : toward > 0 ? '+' : '-';
  const section: Cut = { ...middleCut(axis), side: side === nearSide(options, axis) ? undefined : side };
  return { ...change(state, { section }), notice: '[ ] slide the cut, \\ shows the other half' };
}

function slide(state: ViewerState, direction: Direction): ViewerState {
  const { section } = state.choices;
  return section ? change(state, { section: slideCut(section, direction, framedScene(state)) }) : cutAcross(state, 'x');
}

function flipCut(state: ViewerState): ViewerState {
  const { section } = state.choices;
  if (!section) return cutAcross(state, 'x');
  const side = section.side ?? nearSide(optionsOf(state), section.axis);
  return change(state, { section: { ...section, side: side === '+' ? '-' : '+' } });
}

function toggleDefects(state: ViewerState): ViewerState {
  const defects = !state.choices.defects;
  return { ...change(state, { defects }), notice: defects ? 'a period flies to the next defect' : undefined };
}

function toggleBores(state: ViewerState): ViewerState {
  const bores = !state.choices.bores;
  return { ...change(state, { bores }), notice: bores ? 'a period flies to the next hole' : undefined };
}

function toggleRulers(state: ViewerState): ViewerState {
  const isOn = !(state.choices.box || state.choices.scaleBar);
  return change(state, { box: isOn, scaleBar: isOn });
}

export const INSPECT_KEYS: readonly Binding[] = [
  {
    label: 'i',
    help: 'facts and figures',
    actions: { i: flip('facts') },
    titles: { i: ['facts and figures', 'info size volume area statistics'] },
  },
  {
    label: 'Enter',
    help: 'measure (or click)',
    actions: { ENTER: onceLoaded('ENTER', (state, { startCursor }) => startCursor(state)) },
    titles: { ENTER: ['measure', 'distance length diameter angle ruler'] },
  },
  {
    label: 'D 0',
    help: 'defects, round holes',
    actions: { D: toggleDefects, 0: toggleBores },
    titles: {
      D: ['mark defects', 'holes watertight manifold broken errors check'],
      0: ['label round holes', 'bores diameter'],
    },
  },
  {
    label: '. ,',
    help: 'next, previous finding',
    actions: {
      '.': onceLoaded('.', (state, { flyToSite }) => flyToSite(state, 1)),
      ',': onceLoaded(',', (state, { flyToSite }) => flyToSite(state, -1)),
    },
    titles: { '.': ['fly to the next finding', 'defect hole'], ',': ['fly to the previous finding', 'defect hole'] },
  },
  {
    label: 'S',
    help: 'cut open: x, y, z, none',
    actions: { S: (state) => cutAcross(state, cycle([undefined, ...AXES], state.choices.section?.axis, 1)) },
    titles: { S: ['cut open: across x, y, z, or not', 'section slice clip plane cross inside interior'] },
  },
  {
    label: '[ ] \\',
    help: 'slide the cut, other half',
    actions: { '[': (state) => slide(state, -1), ']': (state) => slide(state, 1), '\\': flipCut },
    titles: {
      ']': ['slide the cut forward', 'section slice'],
      '[': ['slide the cut back', 'section slice'],
      '\\': ['other half of the cut', 'section slice flip'],
    },
  },
  {
    label: 'R A',
    help: 'rulers, axes',
    actions: { R: toggleRulers, A: flip('axes') },
    titles: { R: ['rulers', 'size dimensions scale bounding box'], A: ['axes of the file', 'axis gizmo'] },
  },
  {
    label: 'P 1',
    help: "parts, a robot's joints",
    actions: { P: onceLoaded('P', (state) => toggleOverlay(state, 'parts')), 1: onceLoaded('1', toggleJointList) },
    titles: { P: ['list of parts', 'hide isolate paint objects bodies'], 1: ['list of joints', 'robot pose'] },
  },
  {
    label: '4',
    help: 'four views',
    actions: { 4: (state) => change(state, { views: state.choices.views === '4' ? '1' : '4' }) },
    titles: { 4: ['four views', 'quad split'] },
  },
  {
    label: 'C N',
    help: 'compare, diff with next',
    actions: { C: flip('compare'), N: flip('diff') },
    titles: { C: ['compare with the next file', 'side by side'], N: ['diff with the next file', 'difference changes'] },
  },
];
