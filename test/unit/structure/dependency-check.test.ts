import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempDisposableSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { expect, test } from 'vitest';

/** Checks a source tree in which each file has only type imports, of the given specifiers. */
function checkImports(importsByFile: Record<string, string[]>) {
  using directory = mkdtempDisposableSync(join(tmpdir(), 'huddle-dependencies-'));
  symlinkSync(resolve('node_modules'), join(directory.path, 'node_modules'));
  for (const [file, specifiers] of Object.entries(importsByFile)) {
    const path = join(directory.path, 'src', file);
    const imports = specifiers.map(
      (specifier, index) => `import type { Value as Value${index} } from '${specifier}';\n`,
    );
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, `${imports.join('')}export type Value = string;\n`);
  }
  return spawnSync(process.execPath, [resolve('.ci/check-dependencies.mjs')], {
    cwd: directory.path,
    encoding: 'utf8',
  });
}

test('imports that run downwards pass', () => {
  const { status, stdout } = checkImports({ 'tui/a.tsx': ['../lib/a', 'ink'], 'lib/a.ts': [] });
  expect(stdout).toMatch(/^0 violations/);
  expect(status).toBe(0);
});

test('type-only directory cycles fail, though no file is in a cycle', () => {
  const { status, stdout } = checkImports({
    'ipc/a.ts': ['../storage/nested/b'],
    'ipc/b.ts': [],
    'storage/a.ts': ['../ipc/b'],
    'storage/nested/b.ts': [],
    'lib/a.ts': ['./text/b'],
    'lib/b.ts': [],
    'lib/text/a.ts': ['../b'],
    'lib/text/b.ts': [],
  });
  expect(stdout).toContain('no-directory-cycle: src/ipc → src/storage → src/ipc');
  expect(stdout).toContain('no-directory-cycle: src/lib → src/lib/text → src/lib');
  expect(status).toBe(1);
});

test('each forbidden import is reported under its rule', () => {
  const { status, stdout } = checkImports({
    'lib/a.ts': ['../storage/a'],
    'storage/a.ts': [],
    'features/messages/a.ts': ['../tasks/a'],
    'features/tasks/a.ts': ['react'],
    'server/a.ts': ['../agents/codex/a'],
    'agents/codex/a.ts': [],
    'tui/dialogs/a.tsx': ['../../storage/a'],
  });
  expect(stdout).toContain('layer-order: src/lib/a.ts');
  expect(stdout).toContain('feature-order: src/features/messages/a.ts');
  expect(stdout).toContain('only-tui-imports-ink: src/features/tasks/a.ts');
  expect(stdout).toContain('only-agents-import-vendors: src/server/a.ts');
  expect(stdout).toContain('components-import-no-storage: src/tui/dialogs/a.tsx');
  expect(status).toBe(1);
});
