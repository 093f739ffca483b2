import { EventEmitter, once } from 'node:events';
import { emitIsolated } from '../../lib/listeners';
import type { Database, SqlValue } from '../../storage/database';
import type { StoredHistoryEntry, StoredMessage } from '../../storage/schemas/message';
import { HUMAN, SCRIPT } from '../../workspace/pane-names';
import {
  formatStatusReason,
  isSameStatus,
  isUnsettled,
  type Message,
  type MessageHistoryEntry,
  type MessageState,
  needsAttention,
} from './message';
import { historyEntryCodec, messageCodec } from './message-codec';

export type MessageFilter = {
  readonly state?: MessageState;
  /** Only the messages that the status bar counts. */
  readonly attention?: boolean;
  /** If true, only the human's unread notes. If false, everything else. */
  readonly unread?: boolean;
  readonly thread?: number;
  readonly search?: string;
  /** Includes huddle's notices to agents. */
  readonly notices?: boolean;
  /** The maximum count. The newest messages are kept. */
  readonly limit?: number;
};

/** `unread` counts the notes to the human, which `deferred` excludes although that is their state. */
export type MessageCounts = Readonly<Record<'undelivered' | 'deferred' | 'declined' | 'unread', number>>;

/** A message to any other address without a pane is undelivered, never deferred. */
const UNREAD_CONDITION = "(state = 'deferred' AND to_pane IS NULL)";
/** The row count of one query, when `list` has to test rows before it can apply a limit. */
const PAGE_SIZE = 500;

type MessageRow = { data: string; text: string };

function parseMessageRow({ data, text }: MessageRow): Message {
  const storedMessage: StoredMessage = JSON.parse(data);
  storedMessage.text = text;
  return messageCodec.decode(storedMessage);
}

function buildConditions(filter: MessageFilter): [string, ...SqlValue[]][] {
  const conditions: [string, ...SqlValue[]][] = [['1']];
  if (filter.state) conditions.push(['state = ?', filter.state]);
  if (filter.attention)
    conditions.push(["attention AND state IN ('sending', 'deferred', 'declined', 'undelivered')"]);
  if (filter.unread !== undefined) conditions.push([`${filter.unread ? '' : 'NOT '}${UNREAD_CONDITION}`]);
  if (filter.thread) conditions.push(['thread = ?', filter.thread]);
  if (!filter.notices) conditions.push(["kind != 'notice'"]);
  for (const word of filter.search?.split(/\s+/).filter(Boolean) ?? []) {
    const pattern = `%${word.replace(/[\\%_]/g, '\\$&')}%`;
    conditions.push(["('@' || sender || ' @' || recipient || ' ' || text) LIKE ? ESCAPE '\\'", pattern]);
  }
  return conditions;
}

/** The SQL for messages and their history. `change` is emitted after the commit. */
export class MessageTable extends EventEmitter<{ change: [message: Message, before: Message | undefined] }> {
  /** A cache, because delivery reads the unsettled messages on every pane event. */
  #unsettledMessages = new Map<number, Message>();

  constructor(private readonly database: Database) {
    super();
    this.setMaxListeners(0);
    this.#loadUnsettledMessages();
    database.onRollback(() => this.#loadUnsettledMessages());
  }

  getNextId(): number {
    return (this.database.get<{ id: number | null }>('SELECT max(id) AS id FROM messages')?.id ?? 0) + 1;
  }

  get(id: number): Message | undefined {
    return this.#unsettledMessages.get(id) ?? this.#selectMessages('id = ?', id)[0];
  }

  /** Oldest first. */
  listUnsettled(paneId?: string): Message[] {
    return [...this.#unsettledMessages.values()]
      .filter(({ to }) => paneId === undefined || to.paneId === paneId)
      .sort((a, b) => a.id - b.id);
  }

  /** Oldest first. `filter.limit` counts only the messages that pass `isVisible`. */
  list(filter: MessageFilter = {}, isVisible: (message: Message) => boolean = () => true): Message[] {
    const { limit = Infinity } = filter;
    const conditions = buildConditions(filter);
    const sql = `${conditions.map(([clause]) => clause).join(' AND ')} AND id < ? ORDER BY id DESC LIMIT ?`;
    const parameters = conditions.flatMap(([, ...values]) => values);
    let messages: Message[] = [];
    let [beforeId, pageSize] = [Number.MAX_SAFE_INTEGER, filter.limit ?? -1];
    for (;;) {
      const page = this.#selectMessages(sql, ...parameters, beforeId, pageSize);
      messages = messages.concat(page.filter(isVisible));
      if (page.length !== pageSize || messages.length >= limit) return messages.slice(0, limit).reverse();
      [beforeId, pageSize] = [page.at(-1)?.id ?? 0, PAGE_SIZE];
    }
  }

  /** The most recently delivered message to `paneId` of a kind that starts a turn. */
  getLastWakingMessage(paneId: string): Message | undefined {
    const conditions = "to_pane = ? AND state = 'delivered' AND kind NOT IN ('fyi', 'notice')";
    return this.#selectMessages(`${conditions} ORDER BY changed_at DESC, id DESC LIMIT 1`, paneId)[0];
  }

  getLastDeliveredPlan(paneId: string): Message | undefined {
    const conditions = "to_pane = ? AND state = 'delivered' AND kind = 'plan'";
    return this.#selectMessages(`${conditions} ORDER BY changed_at DESC, id DESC LIMIT 1`, paneId)[0];
  }

  /** The asks delivered to `paneId` at or after `since`, whose senders it has not messaged since their delivery. */
  listUnansweredAsks(paneId: string, since: number): Message[] {
    // The unary + makes SQLite scan by id instead of by recipient, since an answer closely follows its ask.
    const answerQuery = `SELECT 1 FROM messages AS later WHERE later.id > messages.id
      AND +later.to_pane IS messages.data ->> '$.from.pane'
      AND (later.to_pane IS NOT NULL OR later.recipient = iif(messages.sender = '${SCRIPT}', '${HUMAN}', messages.sender))
      AND later.data ->> '$.from.pane' = messages.to_pane AND later.data ->> '$.createdAt' >= messages.changed_at`;
    const deliveredAskCondition = "to_pane = ? AND state = 'delivered' AND changed_at >= ? AND kind = 'ask'";
    return this.#selectMessages(`${deliveredAskCondition} AND NOT EXISTS (${answerQuery})`, paneId, since);
  }

  /** The most recently changed message that the status bar counts, other than an unread note. */
  getLatestProblem(): Message | undefined {
    const selectLatest = (state: MessageState): Message[] =>
      this.#selectMessages(
        `attention AND state = ? AND NOT ${UNREAD_CONDITION} ORDER BY changed_at DESC LIMIT 1`,
        state,
      );
    return [...selectLatest('undelivered'), ...selectLatest('declined'), ...selectLatest('deferred')].sort(
      (a, b) => b.changedAt - a.changedAt,
    )[0];
  }

  getCounts(): MessageCounts {
    const sql = 'SELECT state, count(*) AS count FROM messages WHERE attention GROUP BY state';
    const rows = this.database.all<{ state: MessageState; count: number }>(sql);
    const getCount = (state: MessageState): number => rows.find((row) => row.state === state)?.count ?? 0;
    const unread = [...this.#unsettledMessages.values()].filter(
      ({ status, to }) => status.state === 'deferred' && !to.paneId,
    ).length;
    return {
      undelivered: getCount('undelivered'),
      deferred: getCount('deferred') - unread,
      declined: getCount('declined'),
      unread,
    };
  }

  getHistory(id: number): MessageHistoryEntry[] {
    const sql = 'SELECT at, state, reason FROM message_history WHERE message = ? ORDER BY rowid';
    return this.database.all<StoredHistoryEntry>(sql, id).map(historyEntryCodec.decode);
  }

  /** Inserts or updates `message`. Adds a history entry if the status changed or `remark` is given. */
  save(message: Message, remark?: string): void {
    this.database.transaction(() => {
      const previous = this.get(message.id);
      const { text, ...data } = messageCodec.encode(message);
      const { id, status, changedAt } = message;
      const mutableColumns = [status.state, Number(needsAttention(message)), changedAt, JSON.stringify(data)];
      if (previous) {
        const sql =
          'UPDATE messages SET kind = ?, state = ?, attention = ?, changed_at = ?, data = ? WHERE id = ?';
        this.database.run(sql, message.kind, ...mutableColumns, id);
        if (text !== previous.text) this.database.run('UPDATE messages SET text = ? WHERE id = ?', text, id);
      } else {
        const initialColumns = [
          id,
          message.threadId,
          message.from.name,
          message.to.name,
          message.to.paneId ?? null,
        ];
        const sql = 'INSERT INTO messages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)';
        this.database.run(sql, ...initialColumns, message.kind, ...mutableColumns, text);
      }
      if (remark || !previous || !isSameStatus(previous.status, status)) {
        const sql = 'INSERT INTO message_history VALUES (?, ?, ?, ?)';
        this.database.run(sql, id, Date.now(), status.state, remark ?? formatStatusReason(status));
      }
      if (isUnsettled(message)) this.#unsettledMessages.set(id, message);
      else this.#unsettledMessages.delete(id);
      this.database.afterCommit(() => emitIsolated(this, 'change', message, previous));
    });
  }

  /** Updates the display name in every message from or to the pane `paneId`. */
  updatePaneName(paneId: string, name: string): void {
    this.database.transaction(() => {
      const senderSql = `UPDATE messages SET sender = ?, data = json_set(data, '$.from.name', ?)
        WHERE data ->> '$.from.pane' = ?`;
      const recipientSql =
        "UPDATE messages SET recipient = ?, data = json_set(data, '$.to.name', ?) WHERE to_pane = ?";
      for (const sql of [senderSql, recipientSql]) this.database.run(sql, name, name, paneId);
      this.#loadUnsettledMessages();
    });
  }

  /** Resolves when `condition` holds or `signal` aborts. `condition` is tested after each change. */
  async waitUntil(condition: () => boolean, signal: AbortSignal): Promise<void> {
    while (!condition() && !signal.aborted) await once(this, 'change', { signal }).catch(() => {});
  }

  #loadUnsettledMessages(): void {
    const messages = this.#selectMessages("state IN ('sending', 'deferred')");
    this.#unsettledMessages = new Map(messages.map((message) => [message.id, message]));
  }

  #selectMessages(whereClause: string, ...values: SqlValue[]): Message[] {
    return this.database
      .all<MessageRow>(`SELECT data, text FROM messages WHERE ${whereClause}`, ...values)
      .map(parseMessageRow);
  }
}
