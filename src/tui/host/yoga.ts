// Replaces `yoga-layout` in the build, whose CommonJS bundle cannot contain that package's top-level await.
import { loadYoga, type Yoga } from 'yoga-layout/load';

let yoga: Yoga;

/** Must have resolved before Ink is loaded. */
export async function prepareYoga(): Promise<void> {
  yoga ??= await loadYoga();
}

export { yoga as default };
