import type { TeamTemplate } from './template';

export const VERIFY_TEMPLATE: TeamTemplate = {
  name: 'verify',
  summary: 'a writer and a read-only checker',
  render: (
    getCommand,
  ) => `# Name the sources and the final file in the claims view, or with huddle claims start.
panes:
  writer:
    run: ${getCommand(0)}
    role: writer
  # Add more checkers to see where they disagree.
  checker:
    run: ${getCommand(1)}
    role: checker
`,
};
