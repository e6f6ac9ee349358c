import { RUN_LENGTH, type Steps } from '../../base/steps.ts';
import { slabsMissBox, slabsMissSlabs } from './slabs.ts';
import type { SpatialIndex } from './spatial-index.ts';
import { MOST_WAITING } from './tree.ts';

export interface PairSearch {
  /** Entries that come this near to each other are a pair. */
  readonly margin: number;
  /** It may make queries of its own. */
  visit(entry: number, other: number): void;
  /** Whether no pair between two nodes is of interest. */
  skips?(node: number, other: number): boolean;
}

function areApart({ boxes, slabs, slabsAt }: SpatialIndex, node: number, other: number, margin: number): boolean {
  for (let a = node * 6, b = other * 6, end = a + 3; a < end; a++, b++)
    if (boxes[a] > boxes[b + 3] + margin || boxes[b] > boxes[a + 3] + margin) return true;
  const first = slabsAt[node];
  const second = slabsAt[other];
  if (first > 0 && second > 0)
    return slabsMissSlabs(slabs, first, slabs, second, margin) || slabsMissSlabs(slabs, second, slabs, first, margin);
  if (first > 0) return slabsMissBox(slabs, first, boxes, other * 6, margin);
  return second > 0 && slabsMissBox(slabs, second, boxes, node * 6, margin);
}

function girth({ boxes }: SpatialIndex, node: number): number {
  const at = node * 6;
  return boxes[at + 3] - boxes[at] + boxes[at + 4] - boxes[at + 1] + boxes[at + 5] - boxes[at + 2];
}

/** Visits, once, each pair of entries that meet, and some that only lie close. */
export function* forEachClosePair(index: SpatialIndex, { margin, visit, skips }: PairSearch): Steps {
  const { order, starts, ends, children } = index;
  const waiting = new Uint32Array(6 * MOST_WAITING);
  let top = 2;
  function consider(node: number, other: number): void {
    if (node !== other && (areApart(index, node, other, margin) || skips?.(node, other))) return;
    waiting[top++] = node;
    waiting[top++] = other;
  }
  function walkSome(): void {
    for (let work = 0; work < RUN_LENGTH && top > 0; work++) {
      const other = waiting[--top];
      const node = waiting[--top];
      const child = children[node];
      if (child === 0 && children[other] === 0) {
        for (let i = starts[node]; i < ends[node]; i++)
          for (let j = node === other ? i + 1 : starts[other]; j < ends[other]; j++) visit(order[i], order[j]);
      } else if (node === other) {
        consider(child, child);
        consider(child + 1, child + 1);
        consider(child, child + 1);
      } else if (child > 0 && (children[other] === 0 || girth(index, node) > girth(index, other))) {
        consider(child, other);
        consider(child + 1, other);
      } else {
        consider(node, children[other]);
        consider(node, children[other] + 1);
      }
    }
  }
  for (let run = 1; top > 0; run++) {
    walkSome();
    if (run % 16 === 0) yield;
  }
}
