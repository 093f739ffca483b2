/** Caches the result for the most recent arguments, which are compared with `Object.is`. */
export function memoizeLast<Args extends unknown[], Result>(
  compute: (...args: Args) => Result,
): (...args: Args) => Result {
  let cachedCall: { readonly args: Args; readonly result: Result } | undefined;
  return (...args) => {
    if (
      cachedCall?.args.length !== args.length ||
      !cachedCall.args.every((arg, index) => Object.is(arg, args[index]))
    )
      cachedCall = { args, result: compute(...args) };
    return cachedCall.result;
  };
}
