// V8 settings for a long-lived, mostly idle process that needs low input latency.
import { setFlagsFromString } from 'node:v8';

/** Node rejects unknown flags, so an untested major version gets only the documented ones. */
const IS_TESTED_NODE_VERSION = process.versions.node.startsWith('26.');

/** These leave the code cache of Node's own modules valid. Most other flags invalidate it, which costs a start 30 ms. */
export const SERVER_NODE_FLAGS = [
  // The young generation would grow by 30 MB, which makes nothing faster.
  '--max-semi-space-size=4',
  // More worker threads would occupy every core and delay keystroke echo.
  '--v8-pool-size=2',
  ...(IS_TESTED_NODE_VERSION
    ? [
        // A start leaves little garbage, which is not worth a collection.
        '--min-semi-space-size=4',
        // An idle-time collection takes 40 ms to free 4 MB.
        '--no-memory-reducer',
      ]
    : []),
];

/** By default, per-frame and per-key code takes minutes to be optimised. The client does one idle-time collection. */
const POST_STARTUP_FLAGS = IS_TESTED_NODE_VERSION
  ? ['--invocation-count-for-maglev=30', '--memory-reducer-gc-count=1']
  : [];

/** Start-up code is not worth optimising. */
export const TUNING_DELAY_MS = 1000;

export function scheduleV8Tuning(): void {
  setTimeout(() => POST_STARTUP_FLAGS.forEach(setFlagsFromString), TUNING_DELAY_MS).unref();
}
