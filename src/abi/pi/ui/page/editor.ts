/** A package's own editor, in a panel. It edits the composer's draft, which DSH's composer then sends. */
import { interactive } from '../../../../vendor/interactive.ts'
import { pi } from '../../../../vendor/pi.ts'
import type { Pi, PiTui } from '../../../../vendor/types.ts'
import type { Composer } from './composer.ts'
import type { Panels } from './panels.ts'

export type EditorFactory = NonNullable<ReturnType<Pi.ExtensionUIContext['getEditorComponent']>>

interface Parts {
  tui: PiTui.TUI
  keybindings: Pi.KeybindingsManager
  panels: Panels
  composer: Composer
}

/** The text is kept however the panel closes. */
export async function editDraft(
  { tui, keybindings, panels, composer }: Parts,
  create: EditorFactory,
  keep: (text: string) => void,
): Promise<void> {
  const theme = {
    borderColor: (text: string) => interactive.theme.fg('borderMuted', text),
    selectList: pi.getSelectListTheme(),
  }
  const editor = create(tui, theme, keybindings)
  editor.setText(composer.draft.text)
  const open = (done: (text?: string) => void) => Object.assign(editor, { onSubmit: done, onEscape: () => done() })
  keep((await panels.show(open, undefined)) ?? editor.getExpandedText?.() ?? editor.getText())
}
