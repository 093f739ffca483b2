// Rules for dependency-cruiser. In both orders, a directory imports only from those after it.
const LAYERS = [
  'cli|server',
  'tui',
  'demo',
  'actions',
  'features',
  'panes',
  'agents',
  'terminal',
  'storage|ipc|workspace',
  'lib',
];
const FEATURES = [
  'notifications|peers',
  'teams',
  'edit-conflicts',
  'worktrees',
  'claims',
  'tasks',
  'usage',
  'requests',
  'turns',
  'messages|drafts',
];

const INK_AND_REACT = '(^|/)node_modules/(ink|react|@types/react|yoga-layout)/';

function createOrderRules(name, parent, levels) {
  const matchLevels = (selected) => `^${parent}/(${selected.join('|')})/`;
  return [
    ...levels.slice(1).map((level, index) => ({
      name,
      from: { path: matchLevels([level]) },
      to: { path: matchLevels(levels.slice(0, index + 1)) },
    })),
    { name: `${name}-lacks-directory`, from: {}, to: { path: `^${parent}/`, pathNot: matchLevels(levels) } },
  ];
}

export const DEPENDENCY_RULES = [
  ...createOrderRules('layer-order', 'src', LAYERS),
  ...createOrderRules('feature-order', 'src/features', FEATURES),
  {
    name: 'marked-loads-late',
    from: { pathNot: '^src/lib/text/load-marked' },
    to: { path: '(^|/)node_modules/marked/', dependencyTypesNot: ['type-only', 'type-import'] },
  },
  { name: 'no-unresolved-import', from: {}, to: { couldNotResolve: true } },
  { name: 'only-tui-imports-ink', from: { pathNot: '^src/tui/' }, to: { path: INK_AND_REACT } },
  {
    name: 'only-agents-import-vendors',
    from: { pathNot: '^src/agents/' },
    to: { path: '^src/agents/[^/]+/', pathNot: '^src/agents/(contract|shared|scripted)/' },
  },
  { name: 'agents-import-no-storage', from: { path: '^src/agents/' }, to: { path: '^src/storage/' } },
  {
    name: 'components-import-no-storage',
    from: { path: '^src/tui/(ui|components|dialogs)/' },
    to: { path: '^src/storage/' },
  },
  {
    name: 'renderer-imports-no-ink-or-domain',
    from: { path: '^src/tui/renderer/' },
    to: { path: [INK_AND_REACT, '^src/(actions|features|panes|agents)/'] },
  },
  {
    name: 'rules-import-no-terminal',
    from: {
      path: '^src/features/(messages|requests|usage|tasks|claims)/',
      pathNot: '^src/features/messages/delivery/',
    },
    to: { path: '^src/terminal/' },
  },
].map((rule) => ({ ...rule, severity: 'error' }));
