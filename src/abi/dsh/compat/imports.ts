/** The values that the extension host imports from DSH. Everything else it takes from DSH is a type or a service. */
export { createScope } from '@deepseek-ai/dsh-scope'
export { renderPrompt } from '@deepseek-ai/dsh-system-prompt'
