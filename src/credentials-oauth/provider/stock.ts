/**
 * The `pi2dsh-stock-credentials` row, which does nothing. Its id and this export are released, and DSH warns about a
 * profile that names a row or a module that is gone.
 */
export const name = 'pi2dsh-stock-credentials'

export function apply(): void {}
