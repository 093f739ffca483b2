import { EventEmitter } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import { emitIsolated } from '../../../src/lib/listeners';
import { Database } from '../../../src/storage/database';

function throwFault() {
  throw new Error('listener fault');
}

test('a listener that throws after a commit fails neither the write nor the other listeners', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const database = new Database(':memory:');
  const calls: string[] = [];
  const emitter = new EventEmitter().on('change', throwFault).on('change', (value) => calls.push(value));

  const result = database.transaction(() => {
    database.run("INSERT INTO documents VALUES ('drafts', 'composer', '1')");
    database.afterCommit(throwFault);
    database.afterCommit(() => emitIsolated(emitter, 'change', 'second listener'));
    database.afterCommit(() => calls.push('last callback'));
    return 'committed';
  });

  expect(result).toBe('committed');
  expect(calls).toEqual(['second listener', 'last callback']);
  expect(database.all('SELECT key FROM documents')).toEqual([{ key: 'composer' }]);
  expect(() => vi.runAllTimers(), 'the fault still surfaces').toThrow('listener fault');
});
