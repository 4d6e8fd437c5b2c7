/** Rows for models and providers. */
import { type Rows, same } from './row.ts'

export const modelRows = {
  'event:model_select': same,
  'event:thinking_level_select': same,
  'pi.setModel': same,
  'pi.getThinkingLevel': same,
  'pi.setThinkingLevel': same,
  'pi.registerProvider': same,
  'pi.unregisterProvider': same,
  'pi.registerVirtualModel': same,
  'pi.unregisterVirtualModel': same,
  'ctx.model': same,
  'ctx.modelRegistry': same,
  'ctx.scopedModels': same,
  'ctx.thinkingLevel': same,
} satisfies Rows
