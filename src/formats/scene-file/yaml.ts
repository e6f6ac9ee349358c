import {
  CORE_SCHEMA,
  constructFromEvents,
  EVENT_ID,
  type Event,
  getScalarValue,
  mergeTag,
  parseEvents,
  YAMLException,
} from 'js-yaml';
import { InputError } from '../../base/errors.ts';
import { type Path, quoted } from './field.ts';

/** The parser recurses, and has stack for about 1,500 levels. A node takes two, and a few more for what it shows. */
const MAX_NESTING = 1010;
const TOO_DEEP = 'over 500 nodes are written inside each other: go deeper with define and use';
const MAX_ALIASED_VALUES = 2_000_000;

const isCollection = ({ type }: Event): boolean => type === EVENT_ID.MAPPING || type === EVENT_ID.SEQUENCE;

const LINE_END = /\r\n?|\n/;

const INDENT_RULE = 'line up the keys of a node under its first key, and the dashes of a list under each other';

/** The index of the line with the first bracket that these lines leave open, or -1. */
function unclosedLine(lines: readonly string[]): number {
  const open: number[] = [];
  for (const [i, line] of lines.entries()) {
    for (const [token] of line.matchAll(/"[^"]*"|'[^']*'|(?:^|\s)#.*|[[\]{}]/g)) {
      if (token === '[' || token === '{') open.push(i);
      else if (token === ']' || token === '}') open.pop();
    }
  }
  return open[0] ?? -1;
}

/** The parser's reasons are terse, so the line itself is shown too. */
function explain({ reason, mark }: YAMLException, source: string): string {
  if (!mark) return reason;
  if (reason.includes('maxDepth')) return `line ${mark.line + 1}: ${TOO_DEEP}`;
  const lines = source.split(LINE_END, mark.line + 1);
  const odd = lines.findIndex((line) => /(^ *|[:-])\u00a0/.test(line));
  if (odd >= 0) return `line ${odd + 1}: a no-break space stands where YAML needs a plain one`;
  const at = (index: number, cause: string): string => `line ${index + 1}: ${cause}, at ${quoted(lines[index].trim())}`;
  // The parser notices only some lines later.
  const unclosed = /^deficient indentation|^unexpected end/.test(reason) ? unclosedLine(lines) : -1;
  if (unclosed >= 0) return at(unclosed, 'a bracket is left open');
  const message = at(lines.length - 1, reason.startsWith('end of the stream') ? 'this is not YAML or JSON' : reason);
  return reason.startsWith('bad indentation') ? `${message}; ${INDENT_RULE}` : message;
}

/** JSON is YAML too. */
export class YamlDocument {
  readonly data: unknown;
  private readonly source: string;
  private readonly events: Event[];

  constructor(source: string) {
    this.source = source;
    try {
      this.events = parseEvents(source, { maxDepth: MAX_NESTING });
      this.checkAliases();
      const schema = CORE_SCHEMA.withTags(mergeTag);
      const [first, ...rest] = constructFromEvents(this.events, { source, schema, maxTotalMergeKeys: -1 });
      if (rest.some((more) => more !== null)) throw new InputError('a scene file holds one YAML document, not several');
      this.data = first;
    } catch (error) {
      if (!(error instanceof YAMLException)) throw error;
      throw new InputError(explain(error, source));
    }
  }

  /** The line of the value at `path`, or of the nearest place above it that the text spells out. */
  lineOf(path: Path): number {
    let at = 1;
    let offset = this.offsetOf(at);
    for (const step of path) {
      const found = isCollection(this.events[at]) ? this.find(at, step) : undefined;
      if (found === undefined) break;
      offset = Math.max(offset, this.offsetOf(found));
      at = typeof step === 'number' ? found : this.after(found);
    }
    return this.source.slice(0, offset).split(LINE_END).length;
  }

  /** The event of an item in a list, or of a key in a mapping. */
  private find(collection: number, step: string | number): number | undefined {
    for (let at = collection + 1, count = 0; this.events[at].type !== EVENT_ID.POP; at = this.after(at), count++) {
      const event = this.events[at];
      const key = count % 2 === 0 && event.type === EVENT_ID.SCALAR ? getScalarValue(this.source, event) : undefined;
      // A time such as 0.50 is known by its number.
      if (step === count || (key && (step === key || step === String(Number(key))))) return at;
    }
    return undefined;
  }

  /** The first event past the value that starts at `start`. */
  private after(start: number): number {
    let [at, open] = [start, 0];
    do {
      open += isCollection(this.events[at]) ? 1 : this.events[at].type === EVENT_ID.POP ? -1 : 0;
      at++;
    } while (open > 0);
    return at;
  }

  private offsetOf(at: number): number {
    const event = this.events[at];
    if ('start' in event) return event.start;
    return 'valueStart' in event ? event.valueStart : 'anchorStart' in event ? event.anchorStart : 0;
  }

  /** Aliases of aliases let a few lines stand for billions of values, so count those before anything walks them. */
  private checkAliases(): void {
    const sizeOfAnchor = new Map<string, number>();
    const open: { anchor: string; countBefore: number }[] = [];
    let [count, aliased] = [0, 0];
    for (const event of this.events) {
      const hasName = 'anchorStart' in event && event.anchorStart >= 0;
      const anchor = hasName ? this.source.slice(event.anchorStart, event.anchorEnd) : '';
      if (event.type === EVENT_ID.ALIAS) {
        const size = sizeOfAnchor.get(anchor) ?? 0;
        const refuse = (cause: string) => YAMLException.throwAt(this.source, event.anchorStart, cause);
        if (size === Infinity) refuse('a cycle: this alias is inside what it stands for');
        count += size;
        aliased += size;
        if (aliased > MAX_ALIASED_VALUES) refuse('aliases repeat over 2 million values: share with define and use');
      } else if (event.type === EVENT_ID.POP) {
        const closed = open.pop();
        if (closed?.anchor) sizeOfAnchor.set(closed.anchor, count - closed.countBefore);
      } else {
        if (event.type !== EVENT_ID.SCALAR) open.push({ anchor, countBefore: count });
        if (anchor) sizeOfAnchor.set(anchor, event.type === EVENT_ID.SCALAR ? 1 : Infinity);
        count++;
      }
    }
  }
}
