/** The `pi2dsh-stock-credentials` row. */
export const name = 'pi2dsh-stock-credentials'
export const inject: string[] = []

export function apply(): void {}
