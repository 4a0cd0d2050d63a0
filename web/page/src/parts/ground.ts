import { Chessground } from '@lichess-org/chessground';
import type { Api } from '@lichess-org/chessground/api';
import type { DrawBrushes } from '@lichess-org/chessground/draw';
import type { RefObject } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

const BRUSHES = {
  best: { key: 'best', color: '#15705a', opacity: 0.85, lineWidth: 11 },
  other: { key: 'other', color: '#15705a', opacity: 0.4, lineWidth: 7 },
  threat: { key: 'threat', color: '#b3261e', opacity: 0.8, lineWidth: 11 },
  motif: { key: 'motif', color: '#b45f06', opacity: 0.8, lineWidth: 6 },
};

/** A Chessground in the returned element, for as long as the component lives. */
export function useGround(): [RefObject<HTMLDivElement | null>, RefObject<Api | null>] {
  const [element, ground] = [useRef<HTMLDivElement>(null), useRef<Api>(null)];
  useLayoutEffect(() => {
    const api = Chessground(element.current as HTMLElement, {
      animation: {
        enabled: !matchMedia('(prefers-reduced-motion: reduce)').matches,
        duration: 160,
      },
      premovable: { enabled: false },
      drawable: { brushes: BRUSHES as unknown as DrawBrushes },
      // The rules say where the pieces end up, in Chess960 too.
      autoCastle: false,
    });
    ground.current = api;
    // It remembers where it is on the screen, and a notice above it can move it.
    const forgetPlace = (): void => api.state.dom.bounds.clear();
    element.current?.addEventListener('pointerdown', forgetPlace, true);
    return () => api.destroy();
  }, []);
  return [element, ground];
}
