import { getOrCreate } from '../../base/cached.ts';
import { RUN_LENGTH } from '../../base/steps.ts';

export type Point = readonly [x: number, y: number];

/** A piece of a cut, with the solid on its left. */
export interface Segment<Owner> {
  readonly from: Point;
  readonly to: Point;
  readonly owner: Owner;
}

/** A closed curve that meets none of its points twice. It runs the way that most of its segments do. */
export interface Loop<Owner> {
  readonly points: readonly Point[];
  readonly owner: Owner;
}

interface Joint<Owner> {
  readonly point: Point;
  readonly links: Link<Owner>[];
  /** Its place in the path that is being walked, or −1. */
  place: number;
}

interface Link<Owner> {
  readonly from: Joint<Owner>;
  readonly to: Joint<Owner>;
  readonly owner: Owner;
  isWalked: boolean;
}

/** Joins segments end to end, across gaps of up to `tolerance`. Those that are in no loop come back as `open`. */
export function* chainLoops<Owner>(segments: readonly Segment<Owner>[], tolerance: number) {
  const joints = new Map<string, Joint<Owner>>();
  const jointAt = (point: Point) =>
    getOrCreate(joints, `${point[0]} ${point[1]}`, () => ({ point, links: [], place: -1 }));
  for (const [i, { from, to, owner }] of segments.entries()) {
    link(jointAt(from), jointAt(to), owner);
    if (i % RUN_LENGTH === 0) yield;
  }
  bridgeGaps([...joints.values()], tolerance);

  const found = { loops: [] as Loop<Owner>[], open: [] as Segment<Owner>[] };
  for (const [i, joint] of [...joints.values()].entries()) {
    walkFrom(joint, found);
    if (i % RUN_LENGTH === 0) yield;
  }
  return found;
}

function link<Owner>(from: Joint<Owner>, to: Joint<Owner>, owner: Owner): void {
  if (from === to) return;
  const both = { from, to, owner, isWalked: false };
  from.links.push(both);
  to.links.push(both);
}

/** Rounding parts the ends where two triangles that meet do not share their vertices exactly. */
function bridgeGaps<Owner>(joints: readonly Joint<Owner>[], tolerance: number): void {
  const isEnd = ({ links }: Joint<Owner>): boolean => links.length % 2 === 1;
  const endsByCell = new Map<string, Joint<Owner>[]>();
  for (const end of joints.filter(isEnd)) {
    const [x, y] = end.point.map((value) => Math.floor(value / tolerance));
    const near = [-1, 0, 1].flatMap((dx) => [-1, 0, 1].flatMap((dy) => endsByCell.get(`${x + dx} ${y + dy}`) ?? []));
    const other = near.find(isEnd);
    if (other) link(end, other, end.links[0].owner);
    else getOrCreate(endsByCell, `${x} ${y}`, () => []).push(end);
  }
}

/** Goes on as far as it can. Meeting its own path closes a loop, and a dead end gives back one link as open. */
function walkFrom<Owner>(start: Joint<Owner>, found: { loops: Loop<Owner>[]; open: Segment<Owner>[] }): void {
  const path = [start];
  const taken: Link<Owner>[] = [];
  const leaveOpen = ({ from, to, owner }: Link<Owner>) => found.open.push({ from: from.point, to: to.point, owner });
  start.place = 0;
  while (path.length > 0) {
    const here = path[path.length - 1];
    const step = nextLink(here, taken.at(-1));
    if (!step) {
      here.place = -1;
      path.pop();
      taken.splice(-1).forEach(leaveOpen);
      continue;
    }
    step.isWalked = true;
    taken.push(step);
    const next = step.from === here ? step.to : step.from;
    if (next.place < 0) {
      next.place = path.push(next) - 1;
      continue;
    }
    const links = taken.splice(next.place);
    const around = [next, ...path.splice(next.place + 1)];
    for (const joint of around) if (joint !== next) joint.place = -1;
    if (links.length < 3) links.forEach(leaveOpen);
    else found.loops.push(loopOf(around, links));
  }
}

/** Where solids touch there is a choice: first keep to one solid, then to the way that its faces are wound. */
function nextLink<Owner>(here: Joint<Owner>, last: Link<Owner> | undefined): Link<Owner> | undefined {
  const isForward = last === undefined || last.to === here;
  const rank = ({ from, owner }: Link<Owner>): number =>
    2 * +(owner === last?.owner) + +((from === here) === isForward);
  let best: Link<Owner> | undefined;
  for (const each of here.links) if (!each.isWalked && (!best || rank(each) > rank(best))) best = each;
  return best;
}

function loopOf<Owner>(joints: readonly Joint<Owner>[], links: readonly Link<Owner>[]): Loop<Owner> {
  const points = joints.map(({ point }) => point);
  const forward = links.reduce((sum, { from, to }, i) => {
    const length = Math.hypot(to.point[0] - from.point[0], to.point[1] - from.point[1]);
    return sum + (from === joints[i] ? length : -length);
  }, 0);
  return { points: forward < 0 ? points.reverse() : points, owner: links[0].owner };
}
