import { globSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

const EXPORTED_TYPE = /^export (?:abstract )?(?:type|interface|class|enum) (\w+)/gm;

test('no two exported types share a name', () => {
  const filesByName = new Map<string, string[]>();
  for (const file of globSync('src/**/*.{ts,tsx}')) {
    for (const [, name] of readFileSync(file, 'utf8').matchAll(EXPORTED_TYPE))
      filesByName.getOrInsert(name, []).push(file);
  }
  expect(filesByName.get('Database')).toEqual(['src/storage/database.ts']);
  const duplicates = [...filesByName].filter(([, files]) => files.length > 1);
  expect(duplicates.map(([name, files]) => `${name}: ${files.join(', ')}`)).toEqual([]);
});
