import { expect, test } from 'vitest';
import { isPlanDialogVisible, readInputBox } from '../../../../src/agents/codex/screen';

/** `^` is the cursor's row, and `~…~` is dim. */
function createScreen(...lines) {
  const rows = lines.map((line) => line.replace('^', ''));
  return {
    cursor: { col: 2, row: lines.findIndex((line) => line.includes('^')) },
    rows: () => rows.map((row) => ({ text: row.replaceAll('~', ''), undimmed: row.replace(/~.*~/, '') })),
  };
}

const DIALOG = ['  Implement this plan?', '› 1. Yes, implement this plan', '  2. Yes, clear context and^'];

test.for([
  ['a placeholder', ['› earlier', '', '› ^~Ask Codex to do anything~', '', '  footer'], ''],
  ['a draft', ['› one', '  two^', ''], 'one\n two'],
  ['a draft below the cursor', ['› ^', '  two'], 'two'],
  ['a draft of blank lines', ['›', '^', ''], '\n'],
  ['shell mode', ['› earlier', '• reply', '! ^', ''], undefined],
  ['a menu', DIALOG, undefined],
])('the input box with %s', ([, lines, expected]) => {
  expect(readInputBox(createScreen(...lines))).toBe(expected);
});

test('the plan dialog is distinguished from a permission dialog and from quoted text', () => {
  expect(isPlanDialogVisible(createScreen(...DIALOG))).toBe(true);
  expect(isPlanDialogVisible(createScreen('› 2. Yes,', '     clear context'))).toBe(true);
  expect(isPlanDialogVisible(createScreen(...DIALOG, '› ^'))).toBe(false);
  expect(isPlanDialogVisible(createScreen(...DIALOG, '› 1. Yes, proceed (y)'))).toBe(false);
});
