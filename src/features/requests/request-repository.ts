import type { Database, SqlValue } from '../../storage/database';
import type { Request } from './request';
import { requestCodec } from './request-codec';

export class RequestRepository {
  /** A cache, because the TUI reads the open requests on every change and a plan can be large. */
  #openRequests: readonly Request[] | undefined;

  constructor(private readonly database: Database) {
    database.onRollback(() => {
      this.#openRequests = undefined;
    });
  }

  getNextId(): number {
    return (this.database.get<{ id: number | null }>('SELECT max(id) AS id FROM requests')?.id ?? 0) + 1;
  }

  get(id: number): Request | undefined {
    return this.#selectRequests('id = ?', id)[0];
  }

  /** Oldest first. */
  listOpenRequests(): readonly Request[] {
    this.#openRequests ??= this.#selectRequests("state = 'open' ORDER BY id");
    return this.#openRequests;
  }

  /** Oldest first. */
  listPlans(): Request[] {
    return this.#selectRequests("kind = 'plan' ORDER BY id");
  }

  getLastPlan(paneId: string, beforeId = Number.MAX_SAFE_INTEGER): Request | undefined {
    return this.#selectRequests(
      "kind = 'plan' AND pane = ? AND id < ? ORDER BY id DESC LIMIT 1",
      paneId,
      beforeId,
    )[0];
  }

  /** Newest first. */
  listRecentPlans(paneId: string, limit: number): Request[] {
    return this.#selectRequests("kind = 'plan' AND pane = ? ORDER BY id DESC LIMIT ?", paneId, limit);
  }

  /** Updates the display name in every request of the pane `paneId`. */
  updatePaneName(paneId: string, name: string): void {
    this.database.run(
      "UPDATE requests SET data = json_set(data, '$.pane.name', ?) WHERE pane = ?",
      name,
      paneId,
    );
    this.#openRequests = undefined;
  }

  /** The plan that was forwarded as the message `messageId`. */
  findPlanByMessage(messageId: number): Request | undefined {
    const messageIdTables =
      "json_each(data, '$.decisions') AS decision, json_each(decision.value, '$.messages') AS sent";
    const whereClause = `kind = 'plan' AND EXISTS (SELECT 1 FROM ${messageIdTables} WHERE sent.value = ?)`;
    return this.#selectRequests(`${whereClause} ORDER BY id DESC LIMIT 1`, messageId)[0];
  }

  save(request: Request): void {
    const { id, pane, kind, state } = request;
    this.database.run(
      'REPLACE INTO requests VALUES (?, ?, ?, ?, ?)',
      id,
      pane.id,
      kind,
      state,
      JSON.stringify(requestCodec.encode(request)),
    );
    this.#openRequests = undefined;
  }

  #selectRequests(whereClause: string, ...values: SqlValue[]): Request[] {
    return this.database
      .all<{ data: string }>(`SELECT data FROM requests WHERE ${whereClause}`, ...values)
      .map(({ data }) => requestCodec.decode(JSON.parse(data)));
  }
}
