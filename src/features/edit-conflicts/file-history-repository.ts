import { createArrayCodec, createObjectCodec } from '../../storage/codec';
import { type Collection, openCollection } from '../../storage/collection';
import type { Database } from '../../storage/database';
import type { StoredFileEditor, StoredFileHistory } from '../../storage/schemas/file-history';

/** A pane that changed a file. `paneName` is for display after the pane has closed. */
export type FileEditor = { readonly paneId: string; readonly paneName: string; readonly treePath: string };

export type FileHistory = {
  /** The file's path in the main tree. */
  readonly mainTreePath: string;
  readonly editors: readonly FileEditor[];
  /** The keys of the conflicts that have been reported. */
  readonly reportedKeys: readonly string[];
};

const editorCodec = createObjectCodec<FileEditor, StoredFileEditor>({
  paneId: 'id',
  paneName: 'name',
  treePath: 'top',
});

const fileHistoryCodec = createObjectCodec<FileHistory, StoredFileHistory>({
  mainTreePath: 'file',
  editors: ['editors', createArrayCodec(editorCodec)],
  reportedKeys: 'told',
});

export class FileHistoryRepository {
  readonly #collection: Collection<FileHistory>;

  constructor(private readonly database: Database) {
    this.#collection = openCollection(database, 'file-histories', fileHistoryCodec);
  }

  get(mainTreePath: string): FileHistory {
    return this.#collection.get(mainTreePath) ?? { mainTreePath, editors: [], reportedKeys: [] };
  }

  list(): FileHistory[] {
    return this.#collection.all();
  }

  save(history: FileHistory): void {
    this.#collection.put(history.mainTreePath, history);
  }

  clear(): void {
    this.database.transaction(() => {
      for (const { mainTreePath } of this.list()) this.#collection.delete(mainTreePath);
    });
  }
}
