/**
 * Evaluating `marked` takes 25 ms, so it waits for its first use. Its callers are synchronous, hence `require`,
 * which the build bundles like `import()`.
 */
export function loadMarked(): typeof import('marked') {
  return require('marked');
}
