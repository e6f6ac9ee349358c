import { finish } from '../../base/steps.ts';
import { centerOf } from '../../math/bounds.ts';
import { inOrder, transformDirection, transposed } from '../../math/matrix.ts';
import { anglesOfRotation } from '../../math/rotation.ts';
import { clamp, toDegrees } from '../../math/scalar.ts';
import { normalize, pointBetween, subtract, type Vec3, vectorAt } from '../../math/vector.ts';
import { aimedView } from '../../picture/aim.ts';
import { layOutPage } from '../../picture/inspect/inspector.ts';
import type { Site } from '../../picture/inspect/markup.ts';
import { lengthText } from '../../picture/inspect/rulers.ts';
import { keyBudget, LONGEST_KEY_WAIT, oneFrameBudget, unlimited } from '../../picture/inspect/time-budget.ts';
import { type Canvas, createCamera, projectPoint } from '../../render/camera/camera.ts';
import { extentOf } from '../../render/camera/extent.ts';
import { Renderer } from '../../render/renderer.ts';
import { namedRotation, rotationOfEye, uprightRotation } from '../../scene/orientation.ts';
import type { Scene } from '../../scene/scene.ts';
import type { EyeAngles } from '../../scene/view.ts';
import { isAsking, type Shot } from '../../settings/inspection.ts';
import { cycle, type Direction } from '../../settings/kinds.ts';
import { drawnInputs } from '../draw.ts';
import { optionsOf } from '../in-effect.ts';
import { canvasOf } from '../room.ts';
import { change, pause, roundAngles, shownFile, type ViewerState } from '../state.ts';

/** The share of the picture that a site is made to fill, which leaves room for what is around it. */
const FILL = 0.5;
const PROBE: Canvas = { width: 96, height: 96, pixelAspect: 1 };
const SAMPLES = 32;
/** A view that shows this share of a site is good enough. */
const GOOD_ENOUGH = 0.75;
const ALL_AROUND: readonly EyeAngles[] = [35, -35].flatMap((above) =>
  [30, 120, 210, 300].map((around): EyeAngles => [around, above]),
);

/** Goes to the next site of all that is marked. With nothing marked, it turns the defects on. */
export function flyToSite(state: ViewerState, direction: Direction): ViewerState {
  const begun: ViewerState = { ...state, waitingFlight: undefined };
  if (shownFile(state).status !== 'shown') return begun;
  const asking = isAsking({ ...state.choices, colorBy: undefined }) ? begun : change(begun, { defects: true });
  const shot: Shot = { ...optionsOf(asking), time: undefined };
  const canvas = canvasOf(asking);
  const grid = { ...canvas, cells: { columns: canvas.width, rows: canvas.height, unicode: false } };
  const layout = layOutPage(drawnInputs(asking).subjects, shot, grid, { isLenient: true }, { budget: unlimited });
  const budget = state.waitingFlight ? oneFrameBudget() : keyBudget();
  // The picture takes up the work where this leaves it.
  const exhibit = finish(budget(layout))?.result.shares.at(-1)?.exhibit;
  if (!exhibit) return { ...change(asking, {}), waitingFlight: direction, notice: 'finding the place to fly to' };
  const { drawn, framedBy: framed, markups } = exhibit;
  const sites = markups.flatMap((markup) => markup.sites?.() ?? []);
  if (sites.length === 0)
    return { ...asking, notice: shot.defects ? 'no open, non-manifold or flipped edges' : 'nothing to fly to' };

  const siteIndex = cycle([...sites.keys()], asking.siteIndex ?? -1, direction);
  const site = sites[siteIndex];
  const center = vectorAt(site.center.map((value) => Number(lengthText(value, 10 * site.radius))));
  const rotate = bestRotation(drawn, framed, site, { ...shot, position: undefined, center, pan: [0, 0] });
  const zoom = zoomFor(framed, site, { ...shot, rotate }, canvas);
  const flown = change(pause(asking), { position: undefined, center, rotate, zoom, pan: [0, 0] });
  return { ...flown, siteIndex, notice: `${siteIndex + 1} of ${sites.length}: ${site.description}` };
}

function zoomFor(framed: Scene, site: Site, shot: Shot, canvas: Canvas): number {
  const camera = createCamera(framed, { ...shot, zoom: 1 }, canvas);
  const w = 1 - projectPoint(camera, site.center)[2] * camera.lens.perspective;
  const height = (2 * site.radius * -camera.lens.scaleY) / (camera.extent.radius * Math.max(w, 0.1));
  const room = Math.min(canvas.height, canvas.width * canvas.pixelAspect);
  return clamp(Number(((FILL * room) / height).toPrecision(2)), 1, 10_000);
}

/** The likely directions first. Each is tried a little from the side, which shows depth, and then squarely. */
function eyesFor(site: Site, framed: Scene, shot: Shot): EyeAngles[] {
  const outward = subtract(site.center, centerOf(extentOf(framed, shot).bounds));
  const likely = [...site.directions, outward].flatMap((direction): EyeAngles[] => {
    const [x, y, z] = transformDirection(uprightRotation(shot.up), normalize(direction));
    const around = Math.hypot(x, z) > 0.2 ? toDegrees(Math.atan2(x, z)) : 0;
    const above = toDegrees(Math.asin(clamp(y, -1, 1)));
    return [
      [around + 20, clamp(above + 15, -65, 65)],
      [around, above],
    ];
  });
  return [...likely, ...ALL_AROUND];
}

/** Keeps the model upright, and looks for a side from which nothing is in the way. */
function bestRotation(drawn: Scene, framed: Scene, site: Site, shot: Shot): Vec3 {
  const renderer = new Renderer();
  const endsAt = performance.now() + LONGEST_KEY_WAIT;
  let best = { rotate: shot.rotate, share: -1 };
  for (const eye of eyesFor(site, framed, shot)) {
    const rotate = roundAngles(anglesOfRotation(inOrder(transposed(namedRotation(shot)), rotationOfEye(eye))));
    const probe: Shot = { ...shot, rotate, style: 'depth', plain: false, ortho: true, fit: 'turn' };
    const share = shareInSight(renderer, drawn, framed, site, { ...probe, zoom: zoomFor(framed, site, probe, PROBE) });
    if (share > best.share) best = { rotate, share };
    if (share >= GOOD_ENOUGH || performance.now() > endsAt) break;
  }
  return best.rotate;
}

function shareInSight(renderer: Renderer, drawn: Scene, framed: Scene, { edges }: Site, shot: Shot): number {
  const view = aimedView(framed, shot, PROBE);
  const camera = createCamera(framed, view, PROBE);
  renderer.render(drawn, view, PROBE, { framedBy: framed, samplesPerSide: 1 });
  // The surface at the pixel's center may be a little nearer than the edge that lies on it.
  const slack = 3 / camera.lens.scaleX;
  const count = edges.length / 6;
  let seen = 0;
  for (let i = 0; i < SAMPLES; i++) {
    const place = ((i + 0.5) * count) / SAMPLES;
    const [from, to] = [0, 1].map((end) => vectorAt(edges, Math.floor(place) * 2 + end));
    const [x, y, z] = projectPoint(camera, pointBetween(from, to, place % 1));
    const [column, row] = [x, y].map((value) => clamp(Math.floor(value), 0, PROBE.width - 1));
    if (renderer.depthAt(column, row) <= z + slack) seen++;
  }
  return seen / SAMPLES;
}
