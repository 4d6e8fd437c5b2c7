/** The Pi section of DSH's settings. */
import { useCallback } from 'react'
import type { Severity } from '../../protocol/ui.ts'
import { say, type Phrase, TextButton } from './controls.tsx'
import type { Page } from '../state/page.ts'
import { Logins } from './logins.tsx'
import { McpServers } from './mcp.tsx'
import { usePolled } from '../state/polled.ts'

type Row = { state: string; name?: string; tag?: string; detail: string; notes?: string[]; stop?(): void }

function Group({ title, rows, empty }: { title: Phrase; rows: Row[]; empty?: Phrase }) {
  if (rows.length === 0 && !empty) return null
  return (
    <section aria-label={say(title)}>
      <h3>{say(title)}</h3>
      {rows.length === 0 && empty && <p>{say(empty)}</p>}
      <ul>
        {rows.map(({ state, name, tag, detail, notes, stop }, index) => (
          <li key={index}>
            <span className="pi-dot" data-state={state} />
            <div>
              {name && <strong>{name}</strong>} {tag && <code>{tag}</code>}
              <p>{detail}</p>
              {notes?.map(note => (
                <p key={note} className="pi-note">
                  {note}
                </p>
              ))}
            </div>
            {stop && <TextButton action="Stop" onClick={stop} />}
          </li>
        ))}
      </ul>
    </section>
  )
}

const megabytes = (bytes: number): string | false => bytes > 0 && `${Math.ceil(bytes / 2 ** 20)} MB`

/** What each session keeps alive. */
function Running({ page }: { page: Page }) {
  const { value: sessions = [], act } = usePolled(useCallback(() => page.call('work', {}), [page]))
  const rows = sessions.flatMap(({ sessionId, title = sessionId, memory, pieces }) =>
    pieces.map(piece => ({
      state: piece.orphaned ? 'warning' : 'success',
      name: piece.label,
      tag: megabytes(piece.memory) || undefined,
      detail: [say(piece.kind), piece.package, memory ? `${title} (${megabytes(memory)})` : title]
        .filter(Boolean)
        .join(' · '),
      notes: piece.orphaned ? [say('Out of its package’s reach')] : [],
      stop: () => act(page.call('work', { stop: piece.number })),
    })),
  )
  return <Group title="Running" rows={rows} />
}

export function Settings({ page }: { page: Page }): React.ReactNode {
  const { value: overview, error } = usePolled(useCallback(() => page.call('overview', {}), [page]))
  if (!overview) {
    return (
      <div className="pi-root pi-settings">
        <p>{error ?? say('Loading…')}</p>
      </div>
    )
  }
  const { pluginVersion, piVersion, packages, problems } = overview
  const about = (name: string, severity: Severity) =>
    problems.filter(problem => problem.subject === name && problem.severity === severity)
  // A warning about a package that runs is listed with that package.
  const pressing = problems.filter(
    ({ subject, severity }) => severity === 'error' || !packages.some(({ name }) => name === subject),
  )
  return (
    <div className="pi-root pi-settings">
      <header>
        <h2>Pi</h2>
        <p>
          pi2dsh {pluginVersion} · Pi {piVersion}
        </p>
      </header>
      <Group
        title="Problems"
        rows={pressing.map(({ subject, text, severity }) => ({ state: severity, name: subject, detail: text }))}
      />
      <Running page={page} />
      <Group
        title="Packages"
        empty="None. List them under piPackages in the profile’s cordis.patch.yml."
        rows={packages.map(({ name, version, source, sandbox }) => ({
          state: about(name, 'error').length > 0 ? 'error' : 'success',
          name,
          tag: version,
          detail: source,
          notes: [
            ...(sandbox === false ? [say('Not held to the permission mode (sandbox: false)')] : []),
            ...about(name, 'warning').map(({ text }) => text),
          ],
        }))}
      />
      <McpServers page={page} />
      <Logins page={page} title="Logins" />
    </div>
  )
}
