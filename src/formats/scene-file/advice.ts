// What to write in place of the keys that people try first, because other formats have them or they are a level off.

/** For an unknown key, the rest of the message. */
export type Advice = (key: string) => string | undefined;

/** Each row has some keys in lower case, between spaces, and what to say to them. */
const adviceOf =
  (rows: Readonly<Record<string, string>>): Advice =>
  (key) =>
    Object.entries(rows).find(([keys]) => keys.split(' ').includes(key.toLowerCase()))?.[1];

const MOVES = 'translate translation position pos location move offset center';
const TURNS = 'rotate rotation turn angle rotatex rotatey rotatez';
const COLORS = 'color colour bodycolor basecolor diffuse fill';

export const TOP_ADVICE = adviceOf({
  'objects nodes shapes models children': 'the list of nodes is named "scene"',
  'box sphere cylinder cone triangle polygon line point mesh model demo use transform':
    'it belongs to a node, in the list under "scene"',
  material: 'a node\'s material lines up with its shape, and named ones go under "materials"',
  'background style shading ambient shadows ground': 'it goes under "look", as in look: {background: white}',
  'view zoom eye': 'it goes under "camera", as in camera: {view: front}',
});

export const NODE_ADVICE = adviceOf({
  [MOVES]: 'write transform: [{translate: [x, y, z]}]',
  [TURNS]: 'write transform: [{rotate: [x, y, z]}], in degrees about each axis',
  scale: 'write transform: [{scale: 2}]',
  'shear matrix': 'it is a step, in the list under "transform"',
  [COLORS]: 'write material: {bodyColor: red}',
  'surfacecolor specularity roughness emission opacity': 'it goes under "material", as in material: {opacity: 0.5}',
  'size width depth length': 'a shape takes its size, as in box: [1, 2, 3], and a transform can scale any node',
  'radius height': 'it goes inside its shape, as in cylinder: {radius: 1, height: 2} or sphere: 1',
  'cube cuboid block': 'write box: [1, 1, 1]',
  ball: 'write sphere: 1',
  'plane quad square rectangle floor': 'write a polygon, or a thin box such as box: [4, 0.1, 4]',
  'type kind shape geometry': 'the shape is itself the key, as in box: [1, 2, 3]',
  'file path src load import include': 'write model: PATH',
  'group nodes parts objects parent': 'a node holds others in its list of "children"',
  'keyframes animation animate spin': 'a step takes keyframes: transform: [{rotate: {keyframes: {0: …, 2: …}}}]',
  'light lights': 'lights are a list at the top level, under "lights"',
  'camera look define duration': 'it belongs at the top level, with no indent',
});

export const STEP_ADVICE = adviceOf({
  [MOVES]: 'write translate: [x, y, z]',
  [TURNS]: 'write rotate: [x, y, z], in degrees about each axis',
  size: 'write scale: 2',
  'keyframes interpolation': 'it goes inside the value, as in rotate: {keyframes: {0: …, 2: …}}',
  'material children name': 'it belongs to the node: line it up with "transform"',
});

export const MATERIAL_ADVICE = adviceOf({
  [COLORS]: 'write bodyColor',
  'alpha transparency transparent': 'write opacity, from 0 for clear to 1',
  'shininess gloss glossiness': 'write roughness, from 0 for a mirror to 1',
  'metal metallic metalness': 'a metal has a specularity near 1, and its color as surfaceColor',
  'transform children': 'it belongs to the node: line it up with "material"',
});

export const ROUND_ADVICE = adviceOf({
  'r diameter width': 'write radius, which is half the width',
  'h length': 'write height',
  'transform material children name': 'it belongs to the node: line it up with the shape',
});

export const VERTEX_ADVICE = adviceOf({ [COLORS]: 'write bodyColor', 'x y z': 'write a vertex as [x, y, z]' });
