// Checks the imports under `src`, type imports included, against DEPENDENCY_RULES and for directory cycles.
import { dirname } from 'node:path';
import { cruise } from 'dependency-cruiser';
import { DEPENDENCY_RULES } from './dependency-rules.mjs';

/** The two directories that an import connects, each cut off one level below their common ancestor. */
function getDirectoryEdge(importer, imported) {
  const [source, target] = [importer, imported].map((file) => dirname(file).split('/'));
  let depth = 0;
  while (depth < source.length && source[depth] === target[depth]) depth += 1;
  return [source, target].map((segments) => segments.slice(0, depth + 1).join('/'));
}

/** For each directory, the directories that it imports from, each with the imports that do so. */
function buildDirectoryGraph(modules) {
  const graph = new Map();
  for (const { source, dependencies } of modules) {
    for (const { resolved } of dependencies.filter(({ resolved }) => resolved.startsWith('src/'))) {
      const [from, to] = getDirectoryEdge(source, resolved);
      if (from !== to) graph.getOrInsert(from, new Map()).getOrInsert(to, []).push(`${source} → ${resolved}`);
    }
  }
  return graph;
}

/** dependency-cruiser's own folder rule overlooks a cycle between a directory and its subdirectory. */
function findDirectoryCycles(graph) {
  const cycles = [];
  const visited = new Set();
  function visitDirectory(directory, path) {
    if (path.includes(directory)) cycles.push([...path.slice(path.indexOf(directory)), directory]);
    if (visited.has(directory)) return;
    visited.add(directory);
    for (const target of graph.get(directory)?.keys() ?? []) visitDirectory(target, [...path, directory]);
  }
  for (const directory of graph.keys()) visitDirectory(directory, []);
  return cycles;
}

/** Names the imports of the cycle's thinnest edge, which is usually the one to remove. */
function formatCycle(graph, cycle) {
  const edges = cycle.slice(1).map((target, index) => graph.get(cycle[index]).get(target));
  const [imports] = edges.toSorted((left, right) => left.length - right.length);
  return [`no-directory-cycle: ${cycle.join(' → ')}`, ...imports].join('\n    ');
}

const { output } = await cruise(
  ['src'],
  {
    validate: true,
    ruleSet: { forbidden: DEPENDENCY_RULES },
    tsPreCompilationDeps: true,
    doNotFollow: { path: 'node_modules' },
  },
  { exportsFields: ['exports'], conditionNames: ['import', 'require', 'node', 'default'] },
);
const graph = buildDirectoryGraph(output.modules);
const violations = [
  ...output.summary.violations.map(({ rule, from, to }) => `${rule.name}: ${from} → ${to}`),
  ...findDirectoryCycles(graph).map((cycle) => formatCycle(graph, cycle)),
];
console.log(
  [...violations, `${violations.length} violations in ${output.modules.length} modules`].join('\n'),
);
// With no usable TypeScript parser, dependency-cruiser finds no module and reports success.
process.exitCode = violations.length > 0 || graph.size === 0 ? 1 : 0;
