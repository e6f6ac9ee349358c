// How a task's results leave its worker.

/** A worker's message. Sending an error loses its class, so `isInputError` stands for it. */
export type TaskReply =
  | { readonly type: 'result'; readonly result: unknown }
  | { readonly type: 'error'; readonly error: Error; readonly isInputError: boolean }
  | { readonly type: 'end' };

/** A task's results, whether it returned one or yields several. */
export const resultsOf = <Result>(returned: unknown): AsyncIterable<Result> | Result[] =>
  Symbol.asyncIterator in Object(returned) ? (returned as AsyncIterable<Result>) : [returned as Result];

/** The buffers that move with a result, by result. */
export const transfers = new WeakMap<object, ArrayBuffer[]>();

/** Copying fewer is quick, and spares the worker a detached buffer: see "Hot loops" in docs/internals.md. */
const LEAST_MOVED_BYTES = 1 << 20;

/** Marks arrays in a task's result to be moved out of the worker, not copied. The task must not use them again. */
export function withTransfer<Result extends object>(result: Result, arrays: readonly ArrayBufferView[]): Result {
  const large = arrays.filter(({ byteLength }) => byteLength >= LEAST_MOVED_BYTES).map(({ buffer }) => buffer);
  transfers.set(result, [...new Set(large.filter((buffer) => buffer instanceof ArrayBuffer))]);
  return result;
}
