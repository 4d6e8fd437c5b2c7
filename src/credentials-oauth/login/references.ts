/** The names under which DSH's settings refer to a Pi login. */

const PREFIX = 'PI2DSH_OAUTH_'

export const isLoginReference = (value: unknown): boolean =>
  typeof value === 'string' && value.toUpperCase().startsWith(PREFIX)

const referenceTo = (provider: string): string => PREFIX + provider.toUpperCase().replace(/[^A-Z0-9]/g, '_')

/** The provider that `reference` names: one of `known`, or else the likeliest spelling. */
export function providerOf(reference: string, known: readonly string[] = []): string {
  const match = known
    .toSorted((a, b) => Number(a.includes('@')) - Number(b.includes('@')))
    .find(provider => referenceTo(provider) === reference.toUpperCase())
  return match ?? reference.slice(PREFIX.length).toLowerCase().replaceAll('_', '-')
}
