import { finish } from '../../base/steps.ts';
import { centerOf } from '../../math/bounds.ts';
import { inOrder, transformDirection, transposed } from '../../math/matrix.ts';
import { anglesOfRotation } from '../../math/rotation.ts';
import { clamp, toDegrees } from '../../math/scalar.ts';
import { add, cross, length, normalize, scale, subtract, type Vec3, vectorAt } from '../../math/vector.ts';
import { aimedView } from '../../picture/aim.ts';
import { type DefectSite, describeSite, sitesOf } from '../../picture/inspect/defects.ts';
import { inUnitOf } from '../../picture/inspect/framing.ts';
import { lengthText } from '../../picture/inspect/rulers.ts';
import { stageOf } from '../../picture/inspect/stage.ts';
import { type Canvas, createCamera, projectPoint } from '../../render/camera/camera.ts';
import { extentOf } from '../../render/camera/extent.ts';
import { Renderer } from '../../render/renderer.ts';
import { namedRotation, rotationOfEye, uprightRotation } from '../../scene/orientation.ts';
import type { Scene } from '../../scene/scene.ts';
import type { EyeAngles } from '../../scene/view.ts';
import type { Shot } from '../../settings/inspection.ts';
import { cycle, type Direction } from '../../settings/kinds.ts';
import { optionsOf } from '../in-effect.ts';
import { canvasOf } from '../room.ts';
import { change, pause, roundAngles, type ViewerState } from '../state.ts';

/** The share of the picture that a defect is made to fill, which leaves room for what is around it. */
const FILL = 0.5;
const PROBE: Canvas = { width: 96, height: 96, pixelAspect: 1 };
const SAMPLES = 32;
/** A view that shows this share of a defect is good enough. */
const GOOD_ENOUGH = 0.75;
const ALL_AROUND: readonly EyeAngles[] = [35, -35].flatMap((above) =>
  [30, 120, 210, 300].map((around): EyeAngles => [around, above]),
);

export function flyToDefect(state: ViewerState, direction: Direction): ViewerState {
  const { file, reference } = state;
  // In a comparison, a place is in the unit of the model at the left.
  const shown = file.status === 'shown' && reference?.file.status === 'shown' ? inUnitOf(reference.file, file) : file;
  return { ...flyInFile({ ...state, file: shown }, direction), file };
}

function flyInFile(spinning: ViewerState, direction: Direction): ViewerState {
  if (spinning.file.status !== 'shown') return spinning;
  const shot: Shot = { ...optionsOf(spinning), time: undefined };
  const { visible, drawn, framed } = finish(stageOf(spinning.file.scene).set(spinning.file.scene, shot));
  const sites = sitesOf(visible);
  if (sites.length === 0)
    return { ...change(spinning, { defects: true }), notice: 'no open, non-manifold or flipped edges' };

  const defectIndex = cycle([...sites.keys()], spinning.defectIndex ?? -1, direction);
  const site = sites[defectIndex];
  const center = vectorAt(site.center.map((value) => Number(lengthText(value, 10 * site.radius))));
  const rotate = bestRotation(drawn, framed, site, { ...shot, center, pan: [0, 0] });
  const zoom = zoomFor(framed, site, { ...shot, rotate }, canvasOf(spinning));
  const flown = change(pause(spinning), { defects: true, center, rotate, zoom, pan: [0, 0] });
  const notice = `${defectIndex + 1} of ${sites.length}: ${describeSite(site)}, ${lengthText(2 * site.radius)} across`;
  return { ...flown, defectIndex, notice };
}

function zoomFor(framed: Scene, site: DefectSite, shot: Shot, canvas: Canvas): number {
  const camera = createCamera(framed, { ...shot, zoom: 1 }, canvas);
  const w = 1 - projectPoint(camera, site.center)[2] * camera.lens.perspective;
  const height = (2 * site.radius * -camera.lens.scaleY) / (camera.extent.radius * Math.max(w, 0.1));
  const room = Math.min(canvas.height, canvas.width * canvas.pixelAspect);
  return clamp(Number(((FILL * room) / height).toPrecision(2)), 1, 10_000);
}

/** The way that a hole opens. Its edges run as their faces do, and so clockwise when it is seen from outside. */
function facingOf({ edges, center }: DefectSite): Vec3 {
  let sum: Vec3 = [0, 0, 0];
  for (let end = 0; end < edges.length / 3; end += 2) {
    sum = add(sum, cross(subtract(vectorAt(edges, end + 1), center), subtract(vectorAt(edges, end), center)));
  }
  return sum;
}

/** The likely directions first. Each is tried a little from the side, which shows depth, and then squarely. */
function eyesFor(site: DefectSite, framed: Scene, shot: Shot): EyeAngles[] {
  const facing = facingOf(site);
  const outward = subtract(site.center, centerOf(extentOf(framed, shot).bounds));
  const isLoop = length(facing) > 0.01 * site.radius ** 2;
  const directions = site.kind === 'open' ? [facing, scale(facing, -1), outward] : [scale(facing, -1), facing, outward];
  const likely = directions.slice(isLoop ? 0 : 2).flatMap((direction): EyeAngles[] => {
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
function bestRotation(drawn: Scene, framed: Scene, site: DefectSite, shot: Shot): Vec3 {
  const renderer = new Renderer();
  let best = { rotate: shot.rotate, share: -1 };
  for (const eye of eyesFor(site, framed, shot)) {
    const rotate = roundAngles(anglesOfRotation(inOrder(transposed(namedRotation(shot)), rotationOfEye(eye))));
    const probe: Shot = { ...shot, rotate, style: 'depth', plain: false, ortho: true, fit: 'turn' };
    const share = shareInSight(renderer, drawn, framed, site, { ...probe, zoom: zoomFor(framed, site, probe, PROBE) });
    if (share > best.share) best = { rotate, share };
    if (share >= GOOD_ENOUGH) break;
  }
  return best.rotate;
}

function shareInSight(renderer: Renderer, drawn: Scene, framed: Scene, { edges }: DefectSite, shot: Shot): number {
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
    const [x, y, z] = projectPoint(camera, add(from, scale(subtract(to, from), place % 1)));
    const [column, row] = [x, y].map((value) => clamp(Math.floor(value), 0, PROBE.width - 1));
    if (renderer.depthAt(column, row) <= z + slack) seen++;
  }
  return seen / SAMPLES;
}
