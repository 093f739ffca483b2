import { expect, test } from 'vitest';
import { createArrayCodec, createObjectCodec } from '../../../src/storage/codec';

const itemCodec = createObjectCodec({ isDone: 'done' });
const codec = createObjectCodec({
  attemptCount: 'hand-overs',
  detail: 'detail',
  note: 'note',
  items: ['parts', createArrayCodec(itemCodec)],
});

test('live fields and stored keys map to each other, with falsy values kept and absent ones left out', () => {
  const live = { attemptCount: 0, detail: null, items: [{ isDone: false }] };
  const stored = { 'hand-overs': 0, detail: null, parts: [{ done: false }] };
  expect(codec.encode({ ...live, notInTable: 1 })).toStrictEqual(stored);
  expect(codec.decode(stored)).toStrictEqual(live);
});
