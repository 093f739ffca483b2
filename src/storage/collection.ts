import type { Codec } from './codec';
import type { Database } from './database';
import type { StoredCollections } from './schemas/collections';

/** JSON documents by key, in order of first insertion. For small sets that are read whole. */
export type Collection<Document> = {
  get(key: string): Document | undefined;
  all(): Document[];
  put(key: string, document: Document): void;
  delete(key: string): void;
};

export function openCollection<Name extends keyof StoredCollections, Document>(
  database: Database,
  name: Name,
  codec: Codec<Document, StoredCollections[Name]>,
): Collection<Document> {
  function selectDocuments(condition: string, ...values: string[]): Document[] {
    return database
      .all<{ data: string }>(`SELECT data FROM documents WHERE collection = ? ${condition}`, name, ...values)
      .map(({ data }) => codec.decode(JSON.parse(data)));
  }
  return {
    get: (key) => selectDocuments('AND key = ?', key)[0],
    all: () => selectDocuments('ORDER BY rowid'),
    put(key, document) {
      const sql = 'INSERT INTO documents VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET data = excluded.data';
      database.run(sql, name, key, JSON.stringify(codec.encode(document)));
    },
    delete(key) {
      database.run('DELETE FROM documents WHERE collection = ? AND key = ?', name, key);
    },
  };
}
