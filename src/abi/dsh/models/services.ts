/** What the `pi2dsh-login` row provides. That row may be off, so each use asks for it anew. */
import type { PiRoute } from '../../protocol/models.ts'
import type { FlowRequest, FlowState, LoginInfo } from '../../protocol/logins.ts'
import type { ExtensionProcess } from '../process/process.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    pi2dshRoutes: {
      names: { byProvider: Record<string, string> }
      selected: string[]
      furtherAccounts: PiRoute[]
      publish(running: ExtensionProcess, routes: PiRoute[]): void
      complete(): Promise<void>
    }
    pi2dshSignIn: {
      step(request: FlowRequest, signal: AbortSignal): Promise<FlowState>
      signOut(id: string): Promise<unknown>
    }
    pi2dshLogins: {
      list(check: boolean): Promise<LoginInfo[]>
      has(reference: string): boolean
      token(reference: string): Promise<string>
      withoutTokens<T>(list: () => Promise<T>): Promise<T>
    }
  }
}
