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

/** Marks arrays in a task's result to be moved out of the worker, not copied. The task must not use them again. */
export function withTransfer<Result extends object>(result: Result, arrays: readonly ArrayBufferView[]): Result {
  // Small arrays may lie in Node's own pool, which cannot be moved.
  const large = arrays.filter(({ byteLength }) => byteLength > Buffer.poolSize).map(({ buffer }) => buffer);
  transfers.set(result, [...new Set(large.filter((buffer) => buffer instanceof ArrayBuffer))]);
  return result;
}
