import { enableCompileCache } from 'node:module'
import { load } from './load.js'

if (process.env.PI2DSH_CACHE_DIR) enableCompileCache(process.env.PI2DSH_CACHE_DIR)

export const { modules } = await load('abi/pi/children/spawn/preload')
