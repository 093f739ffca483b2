import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { build } from 'esbuild';
import manifest from './package.json' with { type: 'json' };

const MIN_NODE_VERSION = manifest.engines.node.replace('>=', '');

/** Edits to libraries that the code cache forces, since it holds a script and not a module. */
const REWRITES = [
  {
    // Ink awaits its devtools at the top level, which a script cannot.
    file: /ink\/build\/reconciler\.js$/,
    pattern: "process.env['DEV'] === 'true'",
    replacement: 'false',
  },
  {
    // Without `fetch`, Yoga decodes its inlined WebAssembly itself, and Node's HTTP client stays unloaded.
    file: /yoga-wasm-base64-esm\.js$/,
    pattern: 'typeof fetch',
    replacement: '"undefined"',
  },
];

/** Libraries that Ink imports and huddle's own modules replace. */
const REPLACED_LIBRARIES = {
  'string-width': './src/terminal/model/text-width.ts',
  'yoga-layout': './src/tui/host/yoga.ts',
};

const appliedRewrites = new Set();
const rewritePlugin = {
  name: 'rewrite',
  setup(bundler) {
    for (const rewrite of REWRITES) {
      bundler.onLoad({ filter: rewrite.file }, ({ path }) => {
        const source = readFileSync(path, 'utf8');
        if (source.includes(rewrite.pattern)) appliedRewrites.add(rewrite);
        return { contents: source.replaceAll(rewrite.pattern, rewrite.replacement), loader: 'default' };
      });
    }
  },
};

/** Fails the build if a library has changed so that a rewrite or a replacement no longer applies. */
function assertLibrariesPatched({ inputs }) {
  for (const rewrite of REWRITES) {
    if (!appliedRewrites.has(rewrite))
      throw new Error(
        `No file that matches ${rewrite.file} contains the pattern ${JSON.stringify(rewrite.pattern)}.`,
      );
  }
  const inkImports = Object.entries(inputs).flatMap(([path, { imports }]) =>
    path.includes('node_modules/ink/') ? imports : [],
  );
  for (const library of Object.keys(REPLACED_LIBRARIES)) {
    if (!inkImports.some(({ original }) => original === library))
      throw new Error(`Ink no longer imports the replaced library "${library}".`);
  }
}

const commonOptions = {
  outdir: 'dist',
  bundle: true,
  platform: 'node',
  target: `node${MIN_NODE_VERSION}`,
  format: 'cjs',
  minifySyntax: true,
  minifyWhitespace: true,
  lineLimit: 200,
  external: ['node-pty', 'bufferutil', 'utf-8-validate'],
  logLevel: 'warning',
};

const OWN_URL = "const ownUrl = require('node:url').pathToFileURL(__filename).href;";
const programOptions = {
  ...commonOptions,
  alias: {
    ...REPLACED_LIBRARIES,
    'yoga-layout/load': './node_modules/yoga-layout/dist/src/load.js',
  },
  // `import()` evaluates its module late, but from this bundle: an upgrade may replace any file under a running server.
  supported: { 'dynamic-import': false },
  define: {
    'process.env.NODE_ENV': '"production"',
    'process.env.DEV': '"false"',
    'import.meta.url': 'ownUrl',
  },
  banner: { js: `'use strict'; ${OWN_URL}` },
  plugins: [rewritePlugin],
};

/** V8 keeps ASCII source in half the memory. esbuild escapes all but regular expressions and raw strings. */
function escapeNonAscii(code) {
  if (/String\.raw`[^`]*[^\0-\x7f]/.test(code))
    throw new Error('A String.raw literal contains a non-ASCII character, which cannot be escaped.');
  return code.replace(/[^\0-\x7f]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** Builds a program as one function, and `NAME.js` as what loads it. */
async function buildCachedProgram(name, source) {
  const { outputFiles, metafile } = await build({
    ...programOptions,
    entryPoints: { [name]: source },
    entryNames: '[name]-[hash]',
    banner: { js: `(function (require, __filename) { ${programOptions.banner.js}` },
    footer: { js: '})' },
    write: false,
    metafile: true,
  });
  if (name === 'server') assertLibrariesPatched(metafile);
  const [{ path, text }] = outputFiles;
  writeFileSync(path, escapeNonAscii(text));
  await build({
    ...commonOptions,
    entryPoints: { [name]: 'src/lib/runtime/load.ts' },
    define: {
      BUNDLE: JSON.stringify(basename(path)),
      MIN_NODE_VERSION,
      IS_SERVER: String(name === 'server'),
    },
  });
}

rmSync('dist', { recursive: true, force: true });
mkdirSync('dist');
await Promise.all([
  build({
    ...programOptions,
    entryPoints: {
      bridge: 'src/cli/bridge.ts',
      'scripted-agent': 'src/demo/main.ts',
      'highlight-worker': 'src/tui/document/highlight-worker.ts',
    },
  }),
  buildCachedProgram('cli', 'src/cli/main.ts'),
  buildCachedProgram('server', 'src/server/main.ts'),
]);
// Node starts a script sooner than a module.
writeFileSync('dist/package.json', '{ "type": "commonjs" }\n');
