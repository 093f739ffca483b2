import type { DatabaseSync } from 'node:sqlite';

/** SQL, or a function for what SQL cannot express. It works on stored keys, never on live types. */
export type MigrationStep = string | ((connection: DatabaseSync) => void);

/** `data` columns hold JSON, as `schemas/` describes. The columns beside them exist for queries. */
const CREATE_TABLES = `
  CREATE TABLE documents (
    collection TEXT NOT NULL, key TEXT NOT NULL, data TEXT NOT NULL,
    UNIQUE (collection, key)
  );

  CREATE TABLE messages (
    id INTEGER PRIMARY KEY, thread INTEGER NOT NULL, sender TEXT NOT NULL, recipient TEXT NOT NULL,
    to_pane TEXT, kind TEXT NOT NULL, state TEXT NOT NULL, attention INTEGER NOT NULL,
    changed_at INTEGER NOT NULL, data TEXT NOT NULL, text TEXT NOT NULL
  );
  CREATE INDEX messages_by_state ON messages (state, id);
  CREATE INDEX messages_by_thread ON messages (thread, id);
  CREATE INDEX messages_by_recipient ON messages (to_pane, state, changed_at);
  CREATE INDEX messages_needing_attention ON messages (state, changed_at) WHERE attention;

  CREATE TABLE message_history (
    message INTEGER NOT NULL REFERENCES messages, at INTEGER NOT NULL, state TEXT NOT NULL, reason TEXT NOT NULL
  );
  CREATE INDEX history_by_message ON message_history (message);

  CREATE TABLE requests (
    id INTEGER PRIMARY KEY, pane TEXT NOT NULL, kind TEXT NOT NULL, state TEXT NOT NULL, data TEXT NOT NULL
  );
  CREATE INDEX requests_by_state ON requests (state);
  CREATE INDEX requests_by_kind ON requests (kind, pane);

  CREATE TABLE usage (
    pane TEXT NOT NULL, key TEXT NOT NULL, model TEXT NOT NULL, at INTEGER NOT NULL,
    thread INTEGER, input INTEGER NOT NULL, output INTEGER NOT NULL, thoughts INTEGER NOT NULL,
    cache_read INTEGER NOT NULL, cache_write INTEGER NOT NULL, cost REAL,
    PRIMARY KEY (pane, key)
  );
  CREATE INDEX usage_by_time ON usage (at)
  `;

/** Entry N takes a database from format N to N + 1 in one transaction. A released entry never changes. */
export const MIGRATIONS: readonly (readonly MigrationStep[])[] = [[CREATE_TABLES]];
