#!/usr/bin/env node
// The source of `cli.js` and `server.js`. It runs a bundle with V8's code cache, which skips most compilation.
import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { TUNING_DELAY_MS } from './v8-tuning';

/** The build defines these. `BUNDLE` contains a content hash, since V8 itself compares only the length of the source. */
declare const BUNDLE: string;
declare const IS_SERVER: boolean;
declare const MIN_NODE_VERSION: number;

/** Late enough to include the functions compiled at start-up, and before `scheduleV8Tuning` invalidates the cache. */
const CACHE_SAVE_DELAY_MS = TUNING_DELAY_MS - 100;

// npm only warns of `engines`, and the bundle would fail on its syntax.
if (Number.parseInt(process.versions.node, 10) < MIN_NODE_VERSION) {
  console.error(
    `huddle: it needs Node ${MIN_NODE_VERSION} or later, and ${process.execPath} is ${process.version}.`,
  );
  process.exit(1);
}

const bundlePath = join(__dirname, BUNDLE);
// The server's first argument says whether this start draws a screen.
const cachePath = [bundlePath, ...(IS_SERVER ? [process.argv[2]] : []), process.version, 'cache'].join('.');

function readCache(): Buffer | undefined {
  try {
    return readFileSync(cachePath);
  } catch {
    return undefined;
  }
}

/** Writes beside the bundle, so only users who can modify the code can modify its cache. Others run uncached. */
function saveCache(): void {
  process.off('exit', saveCache);
  const temporaryPath = `${cachePath}.${process.pid}`;
  try {
    // Fails on a read-only directory before the cache is serialised.
    writeFileSync(temporaryPath, '');
    writeFileSync(temporaryPath, script.createCachedData(), { flush: true });
    renameSync(temporaryPath, cachePath);
  } catch {
    rmSync(temporaryPath, { force: true });
  }
}

const script = new Script(readFileSync(bundlePath, 'latin1'), {
  filename: bundlePath,
  cachedData: readCache(),
});
if (script.cachedDataRejected !== false) {
  if (!IS_SERVER) process.on('exit', saveCache);
  setTimeout(saveCache, CACHE_SAVE_DELAY_MS).unref();
}
script.runInThisContext()(require, bundlePath);
