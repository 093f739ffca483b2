import { DatabaseSync, type StatementSync } from 'node:sqlite';
import { describeError, UserError } from '../lib/errors';
import { callIsolated } from '../lib/listeners';
import { MIGRATIONS } from './migrations';

export type SqlValue = string | number | null;

export class DatabaseLockedError extends Error {}

const SQLITE_IOERR = 10;
const SQLITE_FULL = 13;

function translateDiskError(error: unknown): unknown {
  // The low byte of an extended result code is the primary code.
  const code = ((error as { errcode?: number }).errcode ?? 0) & 0xff;
  return code === SQLITE_IOERR || code === SQLITE_FULL
    ? new UserError(`Nothing was stored: ${describeError(error)}. Check that the disk has room.`)
    : error;
}

/** The workspace's one connection. Its exclusive lock also keeps out a second server. */
export class Database {
  readonly #connection: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();
  readonly #rollbackListeners: (() => void)[] = [];
  #commitListeners: (() => void)[] | undefined;

  constructor(path: string) {
    this.#connection = new DatabaseSync(path);
    try {
      this.#connection.exec('PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT');
    } catch (error) {
      if (/locked|busy/i.test(describeError(error))) throw new DatabaseLockedError(`${path} is in use.`);
      throw new UserError(`Cannot open ${path}: ${describeError(error)}. If it is damaged, move it away.`);
    }
    const version = this.get<{ user_version: number }>('PRAGMA user_version')?.user_version ?? 0;
    if (version > MIGRATIONS.length) {
      throw new UserError(
        `${path} was written by a newer huddle (format ${version}): upgrade huddle to open it.`,
      );
    }
    this.#connection.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL');
    MIGRATIONS.slice(version).forEach((steps, index) => {
      this.transaction(() => {
        for (const step of steps) {
          if (typeof step === 'string') this.#connection.exec(step);
          else step(this.#connection);
        }
        this.#connection.exec(`PRAGMA user_version = ${version + index + 1}`);
      });
    });
  }

  all<Row>(sql: string, ...values: SqlValue[]): Row[] {
    return this.#prepareStatement(sql).all(...values) as Row[];
  }

  get<Row>(sql: string, ...values: SqlValue[]): Row | undefined {
    return this.all<Row>(sql, ...values)[0];
  }

  run(sql: string, ...values: SqlValue[]): void {
    this.transaction(() => this.#prepareStatement(sql).run(...values));
  }

  /** Runs `operation` atomically. A nested call joins the outer transaction. */
  transaction<Result>(operation: () => Result): Result {
    if (this.#commitListeners) return operation();
    const commitListeners: (() => void)[] = [];
    let result: Result;
    this.#commitListeners = commitListeners;
    try {
      this.#connection.exec('BEGIN');
      result = operation();
      this.#connection.exec('COMMIT');
    } catch (error) {
      // SQLite rolls back by itself on a full disk.
      if (this.#connection.isTransaction) this.#connection.exec('ROLLBACK');
      for (const listener of this.#rollbackListeners) listener();
      throw translateDiskError(error);
    } finally {
      this.#commitListeners = undefined;
    }
    for (const callback of commitListeners) callIsolated(callback);
    return result;
  }

  /** Calls `listener` after the open transaction commits, or at once if none is open. A rollback discards it. */
  afterCommit(listener: () => void): void {
    if (this.#commitListeners) this.#commitListeners.push(listener);
    else callIsolated(listener);
  }

  onRollback(listener: () => void): void {
    this.#rollbackListeners.push(listener);
  }

  close(): void {
    this.#connection.close();
  }

  #prepareStatement(sql: string): StatementSync {
    return this.#statements.getOrInsertComputed(sql, () => this.#connection.prepare(sql));
  }
}
