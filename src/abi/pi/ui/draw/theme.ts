/**
 * Pi themes in DSH's colours.
 *
 * Each colour stands for one role. `roleOf` turns it back into that role and the page paints the role from its own
 * theme, so a string that a package coloured once still follows a later switch between light and dark.
 */
import { pi } from '../../../../vendor/pi.ts'
import type { Pi } from '../../../../vendor/types.ts'

/** Light, then dark. No two roles may share a value. */
const ROLES = {
  text: ['#0f1115', '#f9fafb'],
  muted: ['#61666b', '#cfd3d6'],
  dim: ['#81858c', '#adb2b8'],
  border: ['#c4c8cc', '#55585e'],
  accent: ['#4176e6', '#679efe'],
  success: ['#16883f', '#22c55e'],
  warning: ['#b86a12', '#f59e0b'],
  error: ['#ec1313', '#f25a5a'],
  keyword: ['#d6336c', '#faa2c1'],
  string: ['#2f9e44', '#69db7c'],
  function: ['#6741d9', '#b197fc'],
  constant: ['#1c7ed6', '#4dabf7'],
  variable: ['#e8590c', '#ffa94d'],
  selected: ['#e4edfd', '#34415b'],
  panel: ['#f9fafa', '#1b1b1c'],
} as const

type Role = keyof typeof ROLES
type Foregrounds = ConstructorParameters<typeof pi.Theme>[0]
type Backgrounds = ConstructorParameters<typeof pi.Theme>[1]

const FOREGROUNDS: Record<keyof Foregrounds, Role> = {
  accent: 'accent',
  border: 'border',
  borderAccent: 'accent',
  borderMuted: 'border',
  success: 'success',
  error: 'error',
  warning: 'warning',
  muted: 'muted',
  dim: 'dim',
  text: 'text',
  thinkingText: 'dim',
  scrollbarTrack: 'border',
  scrollbarThumb: 'dim',
  searchMatchText: 'text',
  userMessageText: 'text',
  customMessageText: 'text',
  customMessageLabel: 'accent',
  toolTitle: 'text',
  toolOutput: 'muted',
  mdHeading: 'text',
  mdLink: 'accent',
  mdLinkUrl: 'dim',
  mdCode: 'constant',
  mdCodeBlock: 'text',
  mdCodeBlockBorder: 'dim',
  mdQuote: 'muted',
  mdQuoteBorder: 'border',
  mdHr: 'border',
  mdListBullet: 'dim',
  toolDiffAdded: 'success',
  toolDiffRemoved: 'error',
  toolDiffContext: 'muted',
  syntaxComment: 'dim',
  syntaxKeyword: 'keyword',
  syntaxFunction: 'function',
  syntaxVariable: 'variable',
  syntaxString: 'string',
  syntaxNumber: 'constant',
  syntaxType: 'function',
  syntaxOperator: 'muted',
  syntaxPunctuation: 'muted',
  thinkingOff: 'border',
  thinkingMinimal: 'dim',
  thinkingLow: 'constant',
  thinkingMedium: 'accent',
  thinkingHigh: 'function',
  thinkingXhigh: 'keyword',
  thinkingMax: 'error',
  bashMode: 'success',
}

const BACKGROUNDS: Record<keyof Backgrounds, Role> = {
  selectedBg: 'selected',
  searchMatchBg: 'selected',
  userMessageBg: 'selected',
  customMessageBg: 'panel',
  toolPendingBg: 'panel',
  toolSuccessBg: 'panel',
  toolErrorBg: 'panel',
}

const ROLE_OF_COLOUR = new Map(
  Object.entries(ROLES).flatMap(([role, colours]) => colours.map((colour): [string, string] => [colour, role])),
)

/** The role that a `#rrggbb` colour stands for, if it is one of ours. */
export function roleOf(colour: string): string | undefined {
  return ROLE_OF_COLOUR.get(colour)
}

export function pageTheme(dark: boolean): Pi.Theme {
  const paint = <Token extends string>(tokens: Record<Token, Role>) =>
    Object.fromEntries(
      Object.entries<Role>(tokens).map(([token, role]) => [token, ROLES[role][dark ? 1 : 0]]),
    ) as Record<Token, string>
  const appearance = dark ? 'dark' : 'light'
  return new pi.Theme(paint(FOREGROUNDS), paint(BACKGROUNDS), 'truecolor', { name: appearance, appearance })
}
