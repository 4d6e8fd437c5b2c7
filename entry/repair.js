import { load } from './load.js'

export const { name, apply } = await load('abi/dsh/repair/index')
