import type { Vec3 } from '../math/vector.ts';
import { COLOR_DEPTHS } from '../present/capabilities.ts';
import { DISPLAY_NAMES } from '../present/displays.ts';
import { DEFAULT_MATERIAL } from '../scene/material.ts';
import { FITS, ILLUMINATIONS, SHADINGS, STYLES, UP_AXES, VIEW_NAMES, type View } from '../scene/view.ts';
import { COLORMAP, FIELD, RANGE } from './color-kinds.ts';
import { USUAL_RATE } from './envelope.ts';
import { CENTER, CUT, PART_PAINT, PARTS } from './inspection-kinds.ts';
import { JOINT_VALUE } from './joint-kinds.ts';
import { by, byRatio, COUNT, number, numbers, oneOf, optional, SWITCH } from './kinds.ts';
import { CLIP, color, light, MOVED_LIGHT, SIZE } from './picture-kinds.ts';
import { BED, DIFF_TOLERANCE, MAX_OVERHANG, MEASUREMENT, MIN_WALL } from './question-kinds.ts';
import { lightSetting, listSetting, type Setting, type SettingGroup, setting } from './setting.ts';

const VIEW = oneOf('NAME', VIEW_NAMES);
const STYLE = oneOf('NAME', STYLES);
const DISPLAY = oneOf('NAME', [...DISPLAY_NAMES, 'auto'], ({ capabilities }) => capabilities.displays);
const COLORS = oneOf('DEPTH', COLOR_DEPTHS);
const ANY_RATE = number('N', 1, 50, by(1));
/** A GIF plays no faster, and an APNG is told a whole number. */
const RATE: typeof ANY_RATE = {
  ...ANY_RATE,
  expected: 'a whole number from 1 to 50',
  parse: (text) => COUNT.parse(text) && ANY_RATE.parse(text),
};
const SHARE = number('0..1', 0, 1, by(0.05));
export const ZOOM_LIMITS = [0.001, 10_000] as const;
export const stepZoom = byRatio(16);

/** Every option of the viewer and `render`. An entry here is in `--help`, the panel and the command for a view. */
export const SETTINGS: Readonly<Record<SettingGroup, readonly Setting[]>> = {
  Drawing: [
    setting('style', STYLE, {
      help: STYLE.expected,
      synonyms: 'look mode render',
      valueSynonyms: {
        wire: 'wireframe mesh',
        'hidden-line': 'wireframe',
        edges: 'triangles mesh',
        points: 'vertices cloud',
        drawing: 'technical sketch',
      },
      key: ['m', 'next style'],
    }),
    setting('shading', oneOf('NAME', SHADINGS), {
      help: 'light per face (flat), vertex (gouraud), pixel (phong)',
      synonyms: 'smooth faceted',
      key: ['g', 'next shading'],
    }),
    setting('illumination', oneOf('NAME', ILLUMINATIONS), {
      help: 'lambert, phong or cook-torrance',
      synonyms: 'lighting',
    }),
    setting('background', color('transparent'), {
      help: 'behind the model',
      synonyms: 'backdrop color',
    }),
    setting('plain', SWITCH, {
      help: 'the textbook pipeline: one sample a pixel, no effects',
      synonyms: 'fast simple',
    }),
    setting('shadows', SWITCH, { help: 'shadows cast by the main light' }),
    setting('occlusion', SWITCH, { help: 'ambient occlusion, which darkens hollows', synonyms: 'ao' }),
    setting('outlines', SWITCH, { help: 'lines along creases and steps in depth' }),
    setting('ground', SWITCH, { help: 'a plate under the model, which takes its shadow', synonyms: 'floor' }),
    setting('cull', SWITCH, { help: 'back-face culling, where a glTF material is single-sided', synonyms: 'backface' }),
  ],
  Light: [
    lightSetting('light', 'directional', {
      help: 'each adds a light, in place of the default ones',
    }),
    lightSetting('point-light', 'point', { help: 'as --light, at a position in model radii' }),
    setting('keyLight', light('directional'), { help: 'move the main light, and keep the rest' }),
    listSetting('moveLight', MOVED_LIGHT, { help: 'the same for any light, by its number' }),
    setting('ambient', optional(SHARE, 'default', 0.1), {
      help: 'light that comes from all sides',
      synonyms: 'brightness dark',
    }),
  ],
  Material: [
    setting('bodyColor', color('own'), {
      help: "the diffuse color, in place of the model's own",
      synonyms: 'paint material',
    }),
    setting('surfaceColor', color('own'), { help: 'the color of highlights' }),
    setting('specularity', optional(SHARE, 'own', DEFAULT_MATERIAL.specularity), {
      help: 'the share of light that goes into highlights',
      synonyms: 'shiny gloss',
    }),
    setting('roughness', optional(SHARE, 'own', DEFAULT_MATERIAL.roughness), {
      help: 'how wide highlights spread',
      synonyms: 'matte shiny gloss',
    }),
  ],
  Camera: [
    setting('view', VIEW, {
      help: VIEW.expected,
      synonyms: 'side look camera',
      valueSynonyms: {
        top: 'above',
        bottom: 'below under underside',
        back: 'rear behind',
        right: 'side profile',
        left: 'side',
        iso: 'isometric',
      },
      key: ['v', 'next named view'],
    }),
    setting('up', oneOf('AXIS', UP_AXES), {
      help: 'x, y, z, -x, -y or -z',
      synonyms: 'upright upside down sideways orientation',
      byDefault: 'by format',
      key: ['u', 'next up axis'],
    }),
    setting('turn', optional(number('DEG', -1e9, 1e9, by(5)), 'none', 0), {
      help: 'degrees about the up axis, at one size for all angles',
    }),
    setting('rotate', numbers<Vec3>(['x', 'y', 'z'], by(5)), {
      help: "degrees about the screen's x, then y, then z",
      synonyms: 'angle',
      byDefault: '',
    }),
    setting('zoom', number('F', ...ZOOM_LIMITS, stepZoom), { help: 'magnification', synonyms: 'scale' }),
    setting('pan', numbers<View['pan']>(['x', 'y'], by(0.05)), {
      help: 'shift right and up, in model radii',
      byDefault: '',
    }),
    setting('center', CENTER, { help: "the point to turn about, in the file's coordinates" }),
    setting('position', CENTER, {
      help: 'stand there and look at the center, to be inside a room',
      synonyms: 'walk camera interior',
    }),
    setting('eye', number('D', 0.01, 1_000_000, byRatio(10)), {
      help: "the eye's distance in model radii",
      synonyms: 'perspective fov field of view',
    }),
    setting('ortho', SWITCH, {
      help: 'parallel projection, without perspective',
      synonyms: 'orthographic isometric',
      key: ['o', 'parallel projection'],
    }),
    setting('fit', oneOf('HOW', FITS), {
      help: 'as large as fits in a whole turn, or in this view',
      byDefault: 'view for stills, else turn',
    }),
  ],
  Inspection: [
    setting('defects', SWITCH, {
      help: 'mark holes, non-manifold edges and flipped faces',
      synonyms: 'watertight broken errors',
    }),
    setting('section', CUT, {
      help: 'cut the model open, as in z, z=12.5 or -y=25%',
      synonyms: 'slice clip plane cross inside',
    }),
    setting('box', SWITCH, { help: 'the bounding box, with its dimensions', synonyms: 'size' }),
    setting('scaleBar', SWITCH, { help: "a bar of a round length, in the file's units" }),
    setting('axes', SWITCH, { help: "the file's x, y and z directions, in a corner" }),
    setting('facts', SWITCH, { help: 'what info says, beside the model', synonyms: 'volume area statistics' }),
    setting('parts', SWITCH, { help: 'list the parts, and give each a color of its own' }),
    listSetting('paint', PART_PAINT, { help: 'color parts, by name or by number' }),
    listSetting('hide', PARTS, { help: 'leave out parts: a name, or numbers such as 2,4-6' }),
    listSetting('only', PARTS, { help: 'show these parts alone' }),
    setting('views', oneOf('N', ['1', '4']), { help: '4 adds the top, front and side views', byDefault: '' }),
    setting('compare', SWITCH, { help: 'two models side by side, with what differs' }),
    setting('diff', SWITCH, {
      help: 'two models in one, colored by what was added and removed',
      synonyms: 'difference',
    }),
    setting('tolerance', DIFF_TOLERANCE, {
      help: 'the distance that counts as a change',
      byDefault: '1e-4 of the diagonal',
    }),
    setting(
      'together',
      { ...SWITCH, dials: [] },
      { help: 'all the paths as one scene, with parts named by file', isForStart: true },
    ),
    listSetting('measure', MEASUREMENT, { help: 'the size of the nearest feature, or the distance between two' }),
    setting('colorBy', FIELD, {
      help: 'a data field, x, y, z, thickness, overhang or none',
      synonyms: 'heatmap height',
    }),
    setting('range', RANGE, { help: 'the ends of the color scale' }),
    setting('colormap', optional(COLORMAP, 'default', 'viridis'), {
      help: COLORMAP.expected,
      synonyms: 'palette',
      byDefault: 'viridis',
    }),
  ],
  Questions: [
    setting('bores', SWITCH, { help: 'every round hole, with its diameter and depth', synonyms: 'drill' }),
    setting('crossings', SWITCH, { help: 'triangles that pass through others', synonyms: 'self intersections' }),
    setting('minWall', MIN_WALL, { help: 'walls thinner than T, and the thinnest', synonyms: 'thickness print' }),
    setting('maxOverhang', MAX_OVERHANG, {
      help: 'faces that lean out more than DEG from upright',
      synonyms: 'supports print',
    }),
    setting('bed', BED, { help: "whether the model fits a printer's bed", synonyms: 'plate' }),
  ],
  Animation: [
    setting('clip', CLIP, {
      help: 'which animation of the file plays',
      synonyms: 'animation',
      key: ['t', 'next animation clip'],
    }),
    setting('time', optional(number('SECONDS', 0, 1_000_000, by(0.04)), 'unposed', 0), {
      help: 'the moment of the clip to show, or to start from',
    }),
    listSetting('joint', JOINT_VALUE, { help: "pose a robot's joint, in degrees or meters; repeatable" }),
  ],
  Sequence: [
    setting(
      'sequence',
      { ...SWITCH, dials: [] },
      { help: 'the paths are the frames of one animation', isForStart: true },
    ),
    setting('frame', COUNT, {
      help: 'the frame to show, or to start from',
      isForStart: true,
      byDefault: 'the last for a still',
    }),
    setting('rate', optional(RATE, String(USUAL_RATE), USUAL_RATE), {
      help: 'frames of the sequence in a second',
      byDefault: String(USUAL_RATE),
    }),
  ],
  Display: [
    setting('display', DISPLAY, {
      help: DISPLAY.expected,
      synonyms: 'sharper pixels resolution quality',
      byDefault: 'half',
      key: ['b', 'next display'],
    }),
    setting('colors', COLORS, { help: COLORS.expected, byDefault: 'detected' }),
    setting('size', SIZE, {
      help: 'cells for text, pixels for image files',
      byDefault: 'the terminal or 80x24; 800x600; 480x360 for animations',
    }),
  ],
  Viewer: [
    setting('spin', number('DEG_PER_S', -3600, 3600, by(10)), {
      help: 'degrees a second; 0 starts at rest',
      synonyms: 'speed turntable',
    }),
    setting(
      'fps',
      number('N', 0.1, 1000, (fps, direction) => Math.max(1, by(5)(fps, direction))),
      {
        help: 'frames a second, at most',
      },
    ),
    setting('watch', SWITCH, {
      help: 'draw again when a file changes, or a folder gains one',
      synonyms: 'reload refresh',
    }),
    setting('hud', SWITCH, { help: 'the status line, light marker and turning axes', synonyms: 'hide' }),
    setting('stats', SWITCH, {
      help: 'frames a second and bandwidth, in the status line',
      synonyms: 'fps',
      key: ['f', 'frame rate, bandwidth'],
    }),
  ],
};

export const GROUPS = Object.keys(SETTINGS) as SettingGroup[];

/** The groups that decide a picture, which `render` shares with the viewer. */
export const PICTURE_GROUPS = GROUPS.filter((group) => group !== 'Viewer');

export const settingNamed = (name: string): Setting =>
  Object.values(SETTINGS)
    .flat()
    .filter((each) => each.name === name)[0];
