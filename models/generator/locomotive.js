import {
  alongX,
  alongY,
  around,
  box,
  cylinder,
  extrude,
  lathe,
  loft,
  move,
  onBothSides,
  turnAboutZ,
} from './shapes.js';

// It heads toward +x, on rails at y = 0. No color is near black or white, so it shows on any terminal.
const materials = {
  green: { color: [0.07, 0.62, 0.52], shine: [0.6, 0.6, 0.6], exponent: 60 },
  red: { color: [0.88, 0.2, 0.16], shine: [0.4, 0.4, 0.4], exponent: 40 },
  cream: { color: [0.95, 0.88, 0.72], shine: [0.2, 0.2, 0.2], exponent: 20 },
  brass: { color: [0.98, 0.74, 0.24], shine: [1, 0.85, 0.5], exponent: 30 },
  iron: { color: [0.36, 0.4, 0.48], shine: [0.6, 0.6, 0.6], exponent: 25 },
  steel: { color: [0.8, 0.83, 0.87], shine: [1, 1, 1], exponent: 30 },
  flame: { color: [1, 0.9, 0.55], shine: [0, 0, 0], exponent: 10, glow: true },
};

const DECK = 1.12;
const BOILER = 1.58;
const CAB = [-2, -0.85];
const EAVES = 2.5;
const WHEELS = [
  { x: -1.35, radius: 0.52 },
  { x: -0.2, radius: 0.52 },
  { x: 0.75, radius: 0.27 },
  { x: 1.4, radius: 0.27 },
];

const onBoilerAxis = (shape) => move(alongX(shape), [0, BOILER, 0]);
const onBoilerTop = (x, shape) => move(alongY(shape), [x, BOILER + 0.4, 0]);
const onWheels = (shapeOfRadius) =>
  onBothSides(WHEELS.flatMap(({ x, radius }) => move(shapeOfRadius(radius), [x, radius, 0.55])));

const ring = (sides, inner, outer, from, to) =>
  lathe(sides, [inner, from], [outer, from], [outer, to], [inner, to], [inner, from]);

/** The profile of a dome that stands at `z`. */
const dome = (radius, z, height) =>
  around(16, (angle) => [radius * Math.cos(angle), z + height * Math.sin(angle)]).slice(0, 5);

function wheel(radius) {
  if (radius < 0.3) return cylinder(16, radius - 0.04, 0, 0.12);
  const spoke = box([0.1, radius - 0.1], [-0.045, 0.045], [0.02, 0.1]);
  const spokes = around(8, (angle) => turnAboutZ(spoke, angle)).flat();
  return [...ring(24, radius - 0.14, radius - 0.04, 0, 0.12), ...spokes, ...cylinder(12, 0.16, 0, 0.14)];
}

function roof() {
  const arch = (lift) => [-4, -3, -2, -1, 0, 1, 2, 3, 4].map((i) => [i * 0.2, EAVES + lift + 0.2 - i * i * 0.0135]);
  return alongX(
    extrude(CAB[0] - 0.15, CAB[1] + 0.15, [-0.8, EAVES - 0.06], [0.8, EAVES - 0.06], ...arch(0.04).reverse()),
  );
}

function cowcatcher() {
  const outline = (y, side, tip) => [
    [1.72, y, 0.66],
    [side, y, 0.66],
    [tip, y, 0],
    [side, y, -0.66],
    [1.72, y, -0.66],
  ];
  const [bottom, top] = [outline(0.12, 2.15, 2.5), outline(0.78, 1.73, 2.08)];
  return [bottom.toReversed(), ...loft([bottom, top]), top];
}

const pillars = [CAB[0], CAB[1] - 0.18].flatMap((x) => box([x, x + 0.18], [1.85, EAVES], [0.48, 0.64]));

const PARTS = [
  ['deck', 'red', box([CAB[0] - 0.08, 1.9], [DECK - 0.1, DECK], [-0.72, 0.72])],
  ['frame', 'iron', box([CAB[0], 1.72], [0.25, DECK - 0.1], [-0.5, 0.5])],
  ['boiler', 'green', onBoilerAxis(cylinder(32, 0.54, CAB[1], 1))],
  ['bands', 'brass', [-0.4, 0.95].flatMap((x) => onBoilerAxis(cylinder(32, 0.57, x - 0.06, x + 0.06)))],
  ['smokebox', 'iron', onBoilerAxis(lathe(32, [0.55, 1], [0.55, 1.6], ...dome(0.46, 1.6, 0.16)))],
  ['chimney', 'iron', onBoilerTop(1.3, lathe(20, [0.25, 0], [0.18, 0.22], [0.18, 0.4], [0.24, 0.6], [0.37, 0.85]))],
  ['crown', 'brass', onBoilerTop(1.3, lathe(20, [0.37, 0.85], [0.41, 0.9], [0.39, 1.02], [0.26, 1.02], [0, 0.7]))],
  ['dome', 'brass', onBoilerTop(0.28, lathe(20, [0.36, 0], [0.28, 0.16], ...dome(0.27, 0.36, 0.25)))],
  ['lamp', 'brass', onBoilerAxis(lathe(16, [0.15, 1.7], [0.22, 1.9], [0.17, 1.9]))],
  ['lens', 'flame', onBoilerAxis(lathe(16, ...dome(0.17, 1.9, 0.07)))],
  ['cab', 'green', box(CAB, [DECK, 1.8], [-0.64, 0.64])],
  ['windows', 'cream', [...box([CAB[0] - 0.02, CAB[1] + 0.02], [1.8, 1.9], [-0.66, 0.66]), ...onBothSides(pillars)]],
  ['roof', 'red', roof()],
  ['cowcatcher', 'red', cowcatcher()],
  ['wheels', 'red', onWheels(wheel)],
  ['tires', 'steel', onWheels((radius) => ring(24, radius - 0.06, radius, -0.02, 0.14))],
  ['cylinders', 'brass', onBothSides(move(alongX(cylinder(16, 0.2, 0.7, 1.45)), [0, 0.79, 0.6]))],
  ['coupling-rods', 'steel', onBothSides(box([-1.32, 0.05], [0.27, 0.39], [0.7, 0.75]))],
  ['driving-rods', 'steel', onBothSides(extrude(0.75, 0.79, [-0.08, 0.28], [0.75, 0.72], [0.7, 0.82], [-0.13, 0.38]))],
];

export const locomotive = {
  name: 'locomotive',
  about: 'A toy steam locomotive, with normals and materials.',
  hasNormals: true,
  materials,
  parts: PARTS.map(([name, material, faces]) => ({ name, material, faces })),
};
