import { expect, test } from 'vitest';
import { formatClaimList, parseClaimList } from '../../../../src/features/claims/claim-list';
import { parseResultFile } from '../../../../src/features/claims/result-file';

const parseText = (text) => parseResultFile('results', text, ['notes.md', "Ann's list.md"]);
const parseJson = (value) => parseText(JSON.stringify(value));
const listStatuses = (results) => results.map(({ claim, status }) => `${claim} ${status}`).sort();
const first = { claim: 'c1', status: 'confirmed', reason: 'r' };
const second = { claim: 'c2', status: 'refuted', reason: 'r' };
const formatCodeFence = (value, marker = '```') => `${marker}json\n${JSON.stringify(value)}\n${marker}\n`;

test.each([
  '[{"claim": "Room; approved", "status": "Confirmed", "source": {"file": "my notes.md", "place": "line 3", "quote": "it is"}, "reason": "it says so"}]',
  '{"ergebnisse": [{"Aussage": "Room; approved\\u0000", "Status": "bestaetigt", "Quelle": "my notes.md, line 3: „it is“", "Begründung": "it says so"}]}',
  '# Results\r\n\r\n- **Aussage:** Room; approved\r\n  Status: bestätigt\r\n  Quelle: `my notes.md` (line 3) "it is"\r\n  Begruendung: it says\r\n    so\r\n',
  'Here they are:\n\n```json\n[{"claim": "Room; approved", "status": "confirmed", "source": "my notes.md, line 3: „it is“", "reason": "it says so"}]\n```\n',
  '\x1b[32mclaim: Room; approved\x1b[0m\0\nstatus: confirmed\nsource: my notes.md line 3 "it is"\nreason: it says so',
  '1. claim: Room; approved | status: confirmed | source: my notes.md line 3 "it is"; reason: it says so',
])('the results file %j is parsed', (text) => {
  expect(parseResultFile('results', text, ['my notes.md'])).toMatchObject([
    {
      claim: 'Room; approved',
      status: 'confirmed',
      file: 'my notes.md',
      place: 'line 3',
      quotation: 'it is',
      reason: 'it says so',
    },
  ]);
});

test.each([
  { confirmed: [first], refuted: [second], open: [] },
  { bestätigt: [{ claim: 'c1', reason: 'r' }], widerlegt: [{ claim: 'c2', reason: 'r' }] },
  { status: 'done', summary: { confirmed: 1, refuted: 1 }, sources: ['notes.md'], results: [first, second] },
  { results: { byAnn: [first], byBen: second } },
  [[first], [second]],
  [
    { checker: 'ann', results: [first] },
    { checker: 'ben', results: [second] },
  ],
  { sources: [{ file: 'notes.md', results: [first, second] }, { file: 'other.md' }] },
  { c1: { status: 'confirmed', reason: 'r' }, c2: { status: 'refuted', reason: 'r' } },
  { ...first, tags: ['room'], related: [second] },
])('every result in %j is parsed', (value) => {
  expect(listStatuses(parseJson(value))).toEqual(['c1 confirmed', 'c2 refuted']);
});

test.each([
  `${formatCodeFence([first])}And:\n${formatCodeFence([second], '~~~')}`,
  `${formatCodeFence([first])}\n- claim: c2\n  status: refuted\n  reason: r`,
])('every result in the answer %j is parsed', (text) => {
  expect(listStatuses(parseText(text))).toEqual(['c1 confirmed', 'c2 refuted']);
});

test.each([
  [JSON.stringify({ confirmed: [first], refuted: ['c2'] }), '"refuted", result 1: this is not a result'],
  [JSON.stringify({ confirmed: [first], refuted: 'c2' }), '"refuted": this is not a result'],
  [JSON.stringify({ results: [first], unclear: [{ about: 'c2' }] }), '"unclear", result 1: this is not'],
  [JSON.stringify({ results: [first], other: { claim: 'c2', status: 'wrong' } }), 'the status "wrong"'],
  [JSON.stringify({ refuted: [first] }), 'its status is confirmed, but it is listed as refuted'],
  [JSON.stringify([{ ...first, quotation: ['one', 'two'] }]), '"quotation" must be one text'],
  [JSON.stringify([{ ...first, quotation: 'one', quote: 'two' }]), '"quote" gives a second quotation'],
  [
    `{"results": [${JSON.stringify(second)}], "results": [${JSON.stringify(first)}]}`,
    '"results" occurs twice',
  ],
  [`${formatCodeFence([first])}Also ${JSON.stringify(second)}`, 'results:4: write this result as'],
  [`${formatCodeFence([first])}| c2 | refuted | r |`, 'results:4: write this result as'],
])('%j is rejected, since a part would be dropped', (text, expected) => {
  expect(() => parseText(text)).toThrow(expected);
});

test.each([
  'notes.md, line 1: "the words" (first paragraph)',
  'notes.md, line 1: „the words“, erster Absatz.',
  'notes.md, line 1: « the words » - see above',
  "notes.md, line 1: 'the words' (Ann's note)",
  'notes.md, line 1: ‘the words’ [emphasis added]',
  '`notes.md`, line 1: `the words` at the top',
  '"notes.md", line 1: "the words" twice',
  'notes.md: "the words" (line 1)',
  '"the words" (notes.md, line 1)',
  'notes.md, line 1: "the words',
  'notes.md, line 1: the words',
  'notes.md, line 1\n\n> the words',
  'notes.md, line 1\n```\nthe words\n```',
])('the quotation in the source %j is found', (source) => {
  expect(parseText(`claim: c1\nstatus: confirmed\nsource: ${source}\nreason: r`)).toMatchObject([
    { file: 'notes.md', place: 'line 1', quotation: 'the words', reason: 'r' },
  ]);
});

test.each([
  [{ source: `Ann's list.md, line 1: "she said "no" to it" (top)` }, 'she said "no" to it', []],
  [{ source: 'notes.md, line 1: "a 5" pipe" (top)' }, 'a 5" pipe', []],
  [{ source: 'notes.md, section "Intro": "the words" or so' }, 'the words', ['Intro']],
  [{ source: 'notes.md: "invented words"', quotation: 'real' }, 'real', ['invented words']],
  [{ file: 'notes.md', place: 'line 1: "the words" (top)' }, 'the words', []],
  [{ source: { file: 'notes.md', line: 1, text: 'the words' } }, 'the words', []],
  [{ source: 'notes.md, line 1 (first paragraph)' }, undefined, []],
])('%j yields each of its quotations', (fields, quotation, otherQuotations) => {
  expect(parseJson([{ ...first, ...fields }])).toMatchObject([{ claim: 'c1', quotation, otherQuotations }]);
});

test('a list keeps a number on a continuation line, and a leading label applies to every result', () => {
  const text =
    'label: s-1\n\nclaim: Es ist am\n  3. März.\nstatus: open\nreason: r\n\nclaim: c2\nstatus: open\nreason: r';
  expect(parseText(text)).toMatchObject([
    { claim: 'Es ist am 3. März.', label: 's-1' },
    { claim: 'c2', label: 's-1' },
  ]);
});

test.each([
  [
    '# Claims\r\n\r\n- one\r\n2. two \r\n24 people came\r\n#3 is fixed',
    ['one', 'two', '24 people came', '#3 is fixed'],
  ],
  ['1. one\n2) two\n3. [x] three\n4. 24 people came', ['one', 'two', 'three', '24 people came']],
  ['1. 3. März ist frei.\n2. 4. März ist frei.', ['3. März ist frei.', '4. März ist frei.']],
  ['- 1. one\n- 2. two', ['1. one', '2. two']],
])('the claim list %j loses only its markers', (text, expected) => {
  expect(parseClaimList(text)).toEqual(expected);
});

test.each([
  [['3. März ist der Termin.', '4. März ist der Termin.']],
  [['1. Mai ist frei.', '2. Juni ist belegt.']],
  [['1. Platz ging an Ann.', '2. Platz ging an Ben.']],
  [['1. Kapitel ist fertig.', '2. Kapitel ist fertig.']],
  [['1. Kapitel ist fertig.']],
  [['2024. A good year.', '3.5 is the version', '-5 degrees']],
])('the claims %j keep their numbers', (claims) => {
  expect(parseClaimList(claims.join('\n'))).toEqual(claims);
});

test('formatted claims are parsed verbatim', () => {
  const claims = ['1. one', '2. two', '# of guests is 24', '- 5 degrees'];
  expect(parseClaimList(formatClaimList(claims))).toEqual(claims);
});

test.each([
  { confirmed: [first], refuted: { 'The room is booked': 'It is not.' } },
  { results: [first], correction: { statement: 'c2', verdict: 'refuted' } },
  { ...first, others: [{ ...second, status: 'false' }] },
  { results: [first], sources: [{ file: 'notes.md', results: [{ ...second, status: 'wrong' }] }] },
])('an unreadable verdict beside a valid result in %j is refused', (value) => {
  expect(() => parseJson(value)).toThrow(/is not a result|is not confirmed, refuted or open/);
});

test("a result's list of sources supplies its quotation", () => {
  expect(parseJson([{ ...first, sources: ['notes.md: "invented"'] }])).toMatchObject([
    { file: 'notes.md', quotation: 'invented' },
  ]);
});
