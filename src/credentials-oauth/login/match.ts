/** Finds the provider that a user typed. */
import { distance } from 'fastest-levenshtein'

interface Named {
  id: string
  name: string
  /** What the provider calls its sign-in, which often holds the better-known brand: ChatGPT, Claude. */
  accountName?: string
}

const MOST_SUGGESTIONS = 5

const plain = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '')

/** The provider with this id or name, whatever its letter case and punctuation. */
export function findProvider<T extends Named>(providers: readonly T[], typed: string): T | undefined {
  return (
    providers.find(({ id }) => id === typed) ??
    providers.find(({ id }) => plain(id) === plain(typed)) ??
    providers.find(({ name }) => plain(name) === plain(typed))
  )
}

/** The providers that `typed` may have meant, nearest first. */
export function nearProviders<T extends Named>(providers: readonly T[], typed: string): T[] {
  const wanted = plain(typed)
  const gap = ({ id, name, accountName = '' }: T): number => {
    const names = [id, name, accountName]
    const words = [...names, ...names.flatMap(text => text.split(/[^\p{L}\p{N}]/u))].map(plain).filter(Boolean)
    return Math.min(...words.map(word => (word.startsWith(wanted) ? 0 : distance(word, wanted))))
  }
  return providers
    .map(provider => ({ provider, gap: gap(provider) }))
    .filter(entry => entry.gap <= Math.min(3, Math.floor((wanted.length + 1) / 3)))
    .sort((a, b) => a.gap - b.gap)
    .slice(0, MOST_SUGGESTIONS)
    .map(entry => entry.provider)
}
