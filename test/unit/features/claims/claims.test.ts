import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { summarizeClaims } from '../../../../src/features/claims/claim-summary';
import { findLinePreservingClaim, splitPassages } from '../../../../src/features/claims/draft';
import { formatEvidenceLines } from '../../../../src/features/claims/format';
import { indexText } from '../../../../src/features/claims/quotation';
import { validateResult } from '../../../../src/features/claims/validate-result';

const TEXTS = {
  notes:
    '# Notes\r\n\r\nShe said “the room\r\n   isn’t booked”.\r\n10:30 doors open\r\nsame words\r\nsame words\r\n',
  code: 'function total(items) {\n\treturn items.length;\n}\n',
};
const state = {
  label: 's-1',
  files: {
    'notes.md': { hash: 'notes' },
    'src/total.js': { hash: 'code' },
    'scan.pdf': { gap: 'not UTF-8 text' },
  },
};
const validateFinding = (finding) =>
  validateResult(
    { status: 'confirmed', reason: 'why', file: 'notes.md', ...finding },
    { state, getText: (hash) => indexText(TEXTS[hash]), acceptsUnchecked: false },
  );

test.each([
  [{ quotation: `"the room isn't booked"`, place: '3' }, 'notes.md', 'lines 3-4', 'found'],
  [{ quotation: '„doors open“', place: 'the last section' }, 'notes.md', 'line 5', 'found'],
  [{ quotation: '10:30 doors open', place: 'line 1' }, 'notes.md', 'line 5', 'corrected'],
  [{ quotation: 'same words', place: 'L7' }, 'notes.md', 'line 7', 'found'],
  [
    {
      quotation: '  1→function total(items) {\n  2→  return items.length;',
      file: '/abs/src/total.js',
      place: 'lines 1-2',
    },
    'src/total.js',
    'lines 1-2',
    'found',
  ],
  [{ quotation: '2: return items.length', place: '2' }, 'src/total.js', 'line 2', 'corrected'],
])('%j is located in its source', (finding, file, place, lookup) => {
  expect(validateFinding(finding).accepted).toMatchObject({
    status: 'confirmed',
    source: { file, place, lookup },
  });
});

test.each([
  [{ quotation: 'the room is booked' }, /not in notes.md at label s-1/, true],
  [{ quotation: 'same words', place: '1' }, /stands in 2 places/, undefined],
  [{ quotation: 'e' }, /too short/, undefined],
  [{ place: 'line 3' }, /needs its source/, undefined],
])('%j is rejected', (finding, cause, isQuotationMissing) => {
  expect(validateFinding(finding)).toEqual({
    rejectionReason: expect.stringMatching(cause),
    isQuotationMissing,
  });
});

test.each(['scan.pdf', 'minutes.md'])(
  'a result that cites the unreadable source %s is open and names it',
  (file) => {
    expect(
      validateFinding({ status: 'refuted', file, quotation: 'no such approval' }).accepted,
    ).toMatchObject({
      status: 'open',
      gap: { file },
    });
  },
);

test('a claim is confirmed or refuted only while every checker has that result for the current sources', async () => {
  const sourceStates = ['00', '01', '10', '11'].map((label) => ({
    label,
    files: { a: { hash: label[0] }, b: { hash: label[1] } },
  }));
  const result = fc.record({
    claim: fc.constant('c1'),
    checker: fc.constantFrom('x', 'y'),
    label: fc.constantFrom('00', '01', '10', '11'),
    status: fc.constantFrom('confirmed', 'confirmed', 'refuted', 'open'),
    source: fc.record({ file: fc.constantFrom('a', 'b') }),
  });
  const property = fc.property(fc.array(result, { maxLength: 6 }), (results) => {
    const [{ status }] = summarizeClaims({ claims: [{ id: 'c1' }], sourceStates, results, settlements: [] }, [
      { name: 'x' },
      { name: 'y' },
    ]);
    const current = results.filter(({ label, source }) => label[source.file === 'a' ? 0 : 1] === '1');
    const [x, y] = ['x', 'y'].map((name) => current.findLast(({ checker }) => checker === name)?.status);
    expect(status).toBe(x && x === y ? x : 'open');
  });
  await fc.assert(property, { seed: 7, numRuns: 300 });
});

test.each([
  ['The material costs are approved.', undefined],
  ['Intro.\n\nCosts are covered only after the\nbudget is approved.', 3],
])('the draft %j preserves the condition at line %s', (draft, line) => {
  const quotation = 'The material costs are approved after the budget is approved.';
  const claim = {
    text: 'The material costs are approved.',
    results: [{ status: 'open', source: { quotation } }],
  };
  expect(findLinePreservingClaim(claim, splitPassages(draft))).toBe(line);
});

test('a settlement stays listed, as stale, after its source changes', () => {
  const sourceStates = ['0', '1'].map((label) => ({ label, files: { a: { hash: label } } }));
  const result = { claim: 'c1', checker: 'x', label: '1', status: 'confirmed', reason: 'r', at: 2 };
  const settlement = { claim: 'c1', by: 'ada', label: '0', status: 'refuted', reason: 'I asked', at: 1 };
  const record = { claims: [{ id: 'c1' }], sourceStates, results: [result], settlements: [settlement] };
  const [claim] = summarizeClaims(record, [{ name: 'x' }]);
  expect(claim.state).toBe('checked');
  expect(formatEvidenceLines(claim)).toContain('Stale: Settled as refuted by ada at 0. Reason: I asked');
});
