/** A service without the wrapper that Cordis puts around it for each caller. */
export const unwrapped = <T>(service: unknown): T =>
  ((service as Record<symbol, unknown> | undefined)?.[Symbol.for('cordis.original')] ?? service) as T
