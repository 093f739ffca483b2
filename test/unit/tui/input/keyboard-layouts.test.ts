import { expect, test } from 'vitest';
import { convertToQwertyKey } from '../../../../src/tui/input/keyboard-layouts';

test.each([
  ['Russian', 'en_US.UTF-8', 'ьфшвхбЬЖ', 'maid[,M:'],
  ['Ukrainian', 'C.UTF-8', 'ьіїє', "ms]'"],
  ['Bulgarian', 'bg_BG.UTF-8', 'пьса', 'maid'],
  ['Serbian', 'sr_RS.UTF-8', 'маид', 'maid'],
  ['Greek', 'C.UTF-8', 'μαιδςΝΣ', 'maidwNS'],
  ['Armenian', 'C.UTF-8', 'քջկգ', 'maid'],
  ['Georgian', 'C.UTF-8', 'მაიდ', 'maid'],
  ['Hebrew', 'C.UTF-8', 'צשןג', 'maid'],
  ['Arabic', 'C.UTF-8', 'ةشهي', 'maid'],
  ['Persian', 'fa_IR.UTF-8', 'پشهیط', 'maidx'],
  ['Hindi', 'C.UTF-8', 'सोग्', 'maid'],
  ['Thai', 'C.UTF-8', 'ทฟรก', 'maid'],
  ['Korean', 'C.UTF-8', 'ㅡㅁㅑㅇ', 'maid'],
  ['Latin', 'ru_RU.UTF-8', 'm. é', 'm. é'],
])('%s keys map to their QWERTY positions', (_layout, LANG, characters, expected) => {
  expect([...characters].map((character) => convertToQwertyKey(character, { LANG })).join('')).toBe(expected);
});
