// A URDF file as a tree of elements, and the values in their attributes.

import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { InputError } from '../../base/errors.ts';
import { counted } from '../../base/words.ts';
import { inOrder, type Matrix, translation } from '../../math/matrix.ts';
import { rotationOfAngles, rotationOfQuaternion } from '../../math/rotation.ts';
import { toDegrees } from '../../math/scalar.ts';
import { type Vec3, vectorAt } from '../../math/vector.ts';
import { printableLine, type ReadContext } from '../reader.ts';
import type { Tally } from '../tally.ts';
import { createXmlParser } from '../text/xml-parser.ts';

const CHUNK_LENGTH = 1 << 16;
const XACRO = 'a xacro file, whose macros must be expanded first: run "xacro FILE > expanded.urdf"';
/** A file with none of these has no macros to expand, though a stray call of one may be left in it. */
const XACRO_STATEMENT = /^xacro:(include|macro|property|arg|if|unless)$/;
/** What is in these is for simulators and controllers, and may hold anything. */
const FOREIGN = ['gazebo', 'transmission', 'ros2_control', 'mujoco', 'inertial'];

export class UrdfElement {
  readonly tag: string;
  readonly children: UrdfElement[] = [];
  private readonly attributes: Record<string, string | undefined>;
  private readonly line: number;

  constructor(tag: string, attributes: Record<string, string>, line: number) {
    this.tag = tag;
    this.attributes = attributes;
    this.line = line;
  }

  all(tag: string): UrdfElement[] {
    return this.children.filter((child) => child.tag === tag);
  }

  first(tag: string): UrdfElement | undefined {
    return this.children.find((child) => child.tag === tag);
  }

  fail(problem: string): never {
    throw new InputError(`line ${this.line}: ${problem}`);
  }

  /** Empty if the attribute is missing. */
  text(attribute: string): string {
    const text = printableLine(this.attributes[attribute] ?? '').trim();
    if (/\$[{(]/.test(text)) throw new InputError(XACRO);
    return text;
  }

  required(attribute: string): string {
    return this.text(attribute) || this.fail(`<${this.tag}> has no ${attribute}`);
  }

  /** One of `counts` many, or none if the attribute is missing. */
  numbers(attribute: string, ...counts: number[]): number[] | undefined {
    const text = this.text(attribute);
    if (!text) return undefined;
    // Exporters in some locales write decimal commas, and people put commas between values.
    const words = text.split(/,?\s+/);
    const cells = counts.includes(words.length) ? words.map((word) => word.replace(',', '.')) : text.split(/[\s,]+/);
    const values = cells.map((cell) => (cell ? Number(cell.replace(/inf$/i, 'Infinity')) : NaN));
    const isSound = this.tag === 'limit' ? (value: number) => !Number.isNaN(value) : Number.isFinite;
    if (counts.includes(values.length) && values.every(isSound)) return values;
    return this.fail(`the ${attribute} of <${this.tag}> must be ${counted(counts[0], 'number')}, not "${text}"`);
  }

  number(attribute: string): number | undefined {
    return this.numbers(attribute, 1)?.[0];
  }

  vector(attribute: string): Vec3 | undefined {
    const values = this.numbers(attribute, 3);
    return values && vectorAt(values);
  }

  /** Roll, pitch and yaw turn about the fixed x, y and z, in that order. */
  origin(): Matrix {
    const origin = this.first('origin');
    const quaternion = origin?.numbers('quat_xyzw', 4);
    const angles = vectorAt((origin?.vector('rpy') ?? [0, 0, 0]).map(toDegrees));
    const rotation = quaternion ? rotationOfQuaternion(quaternion) : rotationOfAngles(angles);
    return inOrder(rotation, translation(origin?.vector('xyz') ?? [0, 0, 0]));
  }
}

/** ROS's parser takes dashes within comments, anything before the declaration, and a bare `&`. Lines keep their numbers. */
const asStrictXml = (text: string): string =>
  text
    .replace(/<!--.*?(-->|$)|<\?.*?(\?>|$)/gs, (skipped) => skipped.replace(/[^\r\n]+/g, ''))
    .replace(/&(?!#?\w+;)/g, '&amp;');

/** The `<robot>` element. */
export async function parseRobot(bytes: Uint8Array, context: ReadContext, tally: Tally): Promise<UrdfElement> {
  const parser = createXmlParser({ position: true });
  const open = [new UrdfElement('', {}, 0)];
  let foreignDepth = 0;
  parser.on('opentag', ({ name, attributes }) => {
    if (foreignDepth > 0 || FOREIGN.includes(name)) return void foreignDepth++;
    if (XACRO_STATEMENT.test(name)) throw new InputError(XACRO);
    if (name.startsWith('xacro:')) tally.add('ignored {call} of a xacro macro that is not defined');
    const element = new UrdfElement(name, attributes, parser.line);
    open[open.length - 1].children.push(element);
    open.push(element);
  });
  parser.on('closetag', () => (foreignDepth > 0 ? foreignDepth-- : open.pop()));
  parser.on('error', ({ message }) => {
    if (message.includes('text data outside of root')) return;
    throw new InputError(`line ${parser.line}: not valid XML: ${message.replace(/^[\d:]+ |\.$/g, '')}`);
  });
  const text = asStrictXml(legacyHookDecode(bytes));
  for (let at = 0; at < text.length; at += CHUNK_LENGTH) {
    parser.write(text.slice(at, at + CHUNK_LENGTH));
    await context.progress(0);
  }
  parser.close();
  const robot = open[0].first('robot');
  if (!robot) throw new InputError('not a URDF file: its outermost element is not <robot>');
  return robot;
}
