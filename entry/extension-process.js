import { enableCompileCache } from 'node:module'
import { load } from './load.js'

if (process.env.PI2DSH_CACHE_DIR) enableCompileCache(process.env.PI2DSH_CACHE_DIR)

await load('abi/pi/main')
