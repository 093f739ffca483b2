import type { UsageRecord } from '../../agents/contract';
import { type GetListPrice, loadListPrice } from './prices';
import type { UsageRepository } from './usage-repository';
import { countTokens, EMPTY_TALLY } from './usage-totals';

/** Stores each usage record immediately. A record without a cost gets the list price once the price list has loaded. */
export class UsageRecorder {
  #getListPrice: GetListPrice | undefined;
  #priceListLoad: Promise<void> | undefined;

  constructor(
    private readonly repository: UsageRepository,
    private readonly onPricesLoaded: () => void,
  ) {}

  recordUsage(paneId: string, records: readonly UsageRecord[], threadId: number | undefined): void {
    // Agents report $0 for a model whose price they do not know.
    const pricedRecords = records
      .filter((record) => countTokens(record) > 0)
      .map((record) => ({
        ...record,
        costUsd: record.costUsd || this.#getListPrice?.(record.model, record),
      }));
    this.repository.saveRecords(paneId, pricedRecords, threadId);
    if (pricedRecords.some(({ costUsd }) => costUsd === undefined))
      this.#priceListLoad ??= this.#loadPrices();
  }

  /** Prices the records that an earlier server left unpriced, because it stopped first or had an older price list. */
  backfillPrices(): void {
    if (this.repository.listUnpricedModels().length > 0) this.#priceListLoad ??= this.#loadPrices();
  }

  /** Resolves once every stored record whose model is in the price list has a cost. */
  async waitForPrices(): Promise<void> {
    await this.#priceListLoad;
  }

  async #loadPrices(): Promise<void> {
    const getListPrice = await loadListPrice();
    this.#getListPrice = getListPrice;
    for (const model of this.repository.listUnpricedModels()) {
      if (getListPrice(model, EMPTY_TALLY) !== undefined)
        this.repository.setMissingCosts(model, (record) => getListPrice(model, record));
    }
    this.onPricesLoaded();
  }
}
