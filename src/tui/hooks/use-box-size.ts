import { type DOMElement, useBoxMetrics } from 'ink';
import { useRef } from 'react';

/** The size of the box that takes `ref`. It is 0 by 0 in the first render, which is never painted. */
export function useBoxSize() {
  const ref = useRef<DOMElement>(null);
  const { width, height } = useBoxMetrics(ref);
  return { ref, width, height };
}
